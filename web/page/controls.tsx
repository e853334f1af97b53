/** Small controls that several panels use. */
import type {ComponentChildren, JSX} from 'preact';
import {useEffect, useRef, useState} from 'preact/hooks';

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
  inputMode?: 'decimal';
  /** Takes the text, or returns why not. */
  onChange(text: string): string | undefined;
}

/** A text that counts when the user leaves it or presses Enter. What is being typed survives a redraw. */
export function Field({label, value, onChange, ...attributes}: FieldProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [refusal, setRefusal] = useState<string>();
  useEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  const change = ({currentTarget}: {currentTarget: HTMLInputElement}): void => {
    const text = currentTarget.value.trim();
    const cause = onChange(text);
    setRefusal(cause && `“${text}” was not taken: ${cause}`);
    if (cause) currentTarget.value = value; // A box always shows what is exported.
  };
  return (
    <>
      <label class="field">
        <span>{label}</span>
        <input ref={input} type="text" autocomplete="off" spellcheck={false} {...attributes} onChange={change} />
      </label>
      {refusal && <small role="alert" class="error">{refusal}</small>}
    </>
  );
}

type NumberProps = Pick<FieldProps, 'label' | 'placeholder'> & {value?: number; onChange(value?: number): void};

/** It may be left empty, and takes a decimal comma too. */
export function NumberField({value, onChange, ...attributes}: NumberProps): JSX.Element {
  const change = (text: string): string | undefined => {
    const number = Number(text.replace(',', '.'));
    if (!Number.isFinite(number)) return 'give a number, such as 0.5.';
    onChange(text ? number : undefined);
    return undefined;
  };
  return <Field {...attributes} inputMode="decimal" value={String(value ?? '')} onChange={change} />;
}
