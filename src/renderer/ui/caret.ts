/** For a field that appears with text in it, which would otherwise have its caret at the start. It serves as a `ref`. */
export function caretToEnd(field: HTMLTextAreaElement | null): void {
  field?.setSelectionRange(field.value.length, field.value.length)
}
