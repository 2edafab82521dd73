// Package pulumi runs the user's own pulumi CLI, so that every backend and login works.
// It only exports, imports, previews and lists, and never passes --force or --show-secrets.
package pulumi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/jsontext"
	"github.com/stack-doctor/stack-doctor/internal/mask"
	"github.com/stack-doctor/stack-doctor/internal/words"
)

// ErrInterrupted is returned when the user stops a command.
var ErrInterrupted = errors.New("interrupted")

// A CLI runs pulumi in a project's directory.
type CLI struct {
	Dir string
	// Progress is told what is starting, and returns what to call when it has ended. It may be nil.
	Progress func(what string) (done func())
}

// Export returns a stack's state.
func (c CLI) Export(ctx context.Context, stack string) ([]byte, error) {
	return c.run(ctx, nil, "stack", "export", "--stack", stack)
}

// Import replaces a stack's state. Once started it is not interrupted, so the outcome is always known.
func (c CLI) Import(ctx context.Context, stack string, export []byte) error {
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	_, err := c.run(context.WithoutCancel(ctx), export, "stack", "import", "--stack", stack)
	return err
}

// Preview returns the output of `pulumi preview --json`. A preview that fails has output too, which says why.
func (c CLI) Preview(ctx context.Context, stack string) ([]byte, error) {
	return c.run(ctx, nil, "preview", "--json", "--stack", stack)
}

// Stacks returns the names of all stacks that the current login can see, sorted.
func (c CLI) Stacks(ctx context.Context) ([]string, error) {
	output, err := c.run(ctx, nil, "stack", "ls", "--all", "--json")
	if err != nil {
		return nil, err
	}
	var stacks []struct{ Name string }
	if err := json.Unmarshal(output, &stacks); err != nil {
		return nil, fmt.Errorf("reading the list of stacks: %w", err)
	}
	names := make([]string, len(stacks))
	for i, stack := range stacks {
		names[i] = stack.Name
	}
	slices.Sort(names)
	return names, nil
}

// unwantedVariables would pass flags that are never to be passed, or change where the output goes or its format.
var unwantedVariables = []string{
	"PULUMI_OPTION_FORCE", "PULUMI_OPTION_SHOW_SECRETS", "PULUMI_OPTION_FILE", "PULUMI_ENABLE_STREAMING_JSON_PREVIEW",
}

// shutdownGrace is how long an interrupted pulumi has to stop its plugins.
const shutdownGrace = 10 * time.Second

func (c CLI) run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	commandLine := words.Command(append([]string{"pulumi"}, args...)...)
	if c.Progress != nil {
		defer c.Progress(commandLine)()
	}
	cmd := exec.CommandContext(ctx, "pulumi", append(args, "--non-interactive", "--color", "never")...)
	stdout, stderr := &limitedBuffer{}, &limitedBuffer{}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, bytes.NewReader(input), stdout, stderr
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(unwantedVariables, name)
	})
	detach(cmd)
	cmd.Cancel = func() error {
		if err := cmd.Process.Signal(os.Interrupt); err != nil { // Windows cannot send one
			return cmd.Process.Kill()
		}
		return nil
	}
	cmd.WaitDelay = shutdownGrace

	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return nil, ErrInterrupted
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("the pulumi CLI is not on the PATH. Install it, or work on a file from `pulumi stack export`")
	case stdout.full:
		return nil, fmt.Errorf("%s: %w", commandLine, jsontext.ErrTooLarge)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		// Standard output is the state, so it is never part of an error.
		return stdout.data.Bytes(), fmt.Errorf("%s failed (%w)%s", commandLine, err, Explain(stderr.data.String()))
	}
	return stdout.data.Bytes(), nil
}

type limitedBuffer struct {
	data bytes.Buffer
	full bool
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.full = b.data.Len()+len(data) > jsontext.MaxSize; b.full {
		return 0, jsontext.ErrTooLarge
	}
	return b.data.Write(data)
}

var hints = []struct{ sign, hint string }{
	{"currently locked", "Another update holds the stack's lock. Wait for it, or if it is dead, run `pulumi cancel`."},
	{"Another update is currently in progress", "Another update is running. Wait for it, or if it is dead, run `pulumi cancel`."},
	{"incorrect passphrase", "The passphrase in PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE is not this stack's."},
	{"passphrase must be set", "Set PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE: stack-doctor does not prompt for it."},
	{"no stack named", "Check the name with `pulumi stack ls`, and the project with --cwd."},
	{"no Pulumi.yaml", "Run this in the project's directory, or name it with --cwd."},
}

// Explain returns the start of Pulumi's messages and what to do about them, as lines to append to an error.
func Explain(messages string) string {
	const mostLines = 12
	var out strings.Builder
	masker, shown := mask.New(), 0
	for line := range strings.Lines(messages) {
		if line = strings.TrimSpace(line); line != "" && shown < mostLines {
			out.WriteString("\n    " + words.Plain(masker.Text(line)))
			shown++
		}
	}
	for _, h := range hints {
		if strings.Contains(messages, h.sign) {
			return out.String() + "\n" + h.hint
		}
	}
	return out.String()
}
