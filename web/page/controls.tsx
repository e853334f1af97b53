/** Small controls that several panels use. */
import type {ComponentChildren, JSX} from 'preact';
import {useEffect, useRef} from 'preact/hooks';

export const toggled = <T,>(list: readonly T[], item: T): T[] =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

interface CheckProps {
  checked: boolean | undefined;
  onChange(checked: boolean): void;
  /** Makes it one of a group of radio buttons. */
  group?: string;
  disabled?: boolean;
  children: ComponentChildren;
}

export function Check({checked, onChange, group, disabled, children}: CheckProps): JSX.Element {
  const change = ({currentTarget}: {currentTarget: HTMLInputElement}): void => onChange(currentTarget.checked);
  return (
    <label class="check">
      <input type={group ? 'radio' : 'checkbox'} name={group} checked={checked ?? false} disabled={disabled} onChange={change} />
      <span>{children}</span>
    </label>
  );
}

interface FieldProps {
  label: string;
  value: string;
  placeholder: string;
  /** What the text must fit, and how to say so. */
  pattern: string;
  title: string;
  inputMode?: 'decimal';
  onChange(text: string): void;
}

/** A text that counts when the user leaves it or presses Enter. What is being typed survives a redraw. */
export function Field({label, value, onChange, ...attributes}: FieldProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        ref={input}
        type="text"
        autocomplete="off"
        spellcheck={false}
        {...attributes}
        onChange={({currentTarget}) => currentTarget.reportValidity() && onChange(currentTarget.value.trim())}
      />
    </label>
  );
}
