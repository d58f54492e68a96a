import { notifications } from '@mantine/notifications';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { type SyntheticEvent, useRef } from 'react';
import { refreshLive } from './queries';

export interface CommandOptions<Answer> {
  /** Shown for a moment once it is done. */
  done?: string;
  onDone?(answer: Answer): void;
  /** For a form, which shows `error` beside its fields with `<Failure>`. */
  showsOwnError?: boolean;
}

/** It stays pending until the page shows its effect, so that a button cannot be pressed twice. */
export function useCommand<Input = void, Answer = unknown>(
  perform: (input: Input) => Promise<Answer>,
  options: CommandOptions<Answer> = {},
): UseMutationResult<Answer, Error, Input> {
  // `isPending` reaches the page a moment late, which is long enough for a double click.
  const underWay = useRef(new Set<Input>()).current;
  const command = useMutation({
    mutationFn: perform,
    async onSuccess(answer) {
      await refreshLive();
      if (options.done) notifications.show({ message: options.done });
      options.onDone?.(answer);
    },
    onError({ message }) {
      void refreshLive();
      if (!options.showsOwnError) notifications.show({ color: 'red', message, autoClose: false });
    },
    onSettled: (_answer, _error, input) => void underWay.delete(input),
  });
  const mutate: typeof command.mutate = (...given) => {
    const input = given[0] as Input;
    if (underWay.has(input)) return;
    // Only a repeat in a row is a slip. After another choice, the same one is meant again.
    underWay.clear();
    underWay.add(input);
    command.mutate(...given);
  };
  return { ...command, mutate };
}

/** A form's `onSubmit`, for what `useCommand` returns. */
export function submitting(command: { mutate(): void }): (event: SyntheticEvent) => void {
  return (event) => {
    event.preventDefault();
    command.mutate();
  };
}
