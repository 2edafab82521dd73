// Package pulumi runs the user's own pulumi CLI, so that every backend and login works.
// It only exports, imports, previews and asks what there is, and never passes --force or --show-secrets.
package pulumi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// ErrInterrupted is returned when the user stops a command.
var ErrInterrupted = errors.New("interrupted")

// A CLI runs pulumi in a project's directory. Every field may be left zero.
type CLI struct {
	Dir string
	// Progress is told what is starting, and returns what to call when it has ended.
	Progress func(what string) (done func())
	// Warn is given Pulumi's warnings while an import runs.
	Warn func(line string)
	// Abort stops the wait for an import when it is closed. Nothing else does.
	Abort <-chan struct{}
	// Mask knows the secrets that Pulumi's messages may quote.
	Mask *mask.Masker
}

// Export returns a stack's state.
func (c CLI) Export(ctx context.Context, stack string) ([]byte, error) {
	return c.run(ctx, call{args: []string{"stack", "export"}, stack: stack})
}

// Preview returns the output of `pulumi preview --json`. A preview that fails has output too, which says why.
// Only the steps of a replacement show a removed resource that is deleted along with one.
func (c CLI) Preview(ctx context.Context, stack string, flags ...string) ([]byte, error) {
	flags = append([]string{"--show-replacement-steps"}, flags...)
	return c.run(ctx, call{args: []string{"preview", "--json"}, stack: stack, unshown: flags})
}

// SelectedStack returns the name of the stack that pulumi works on when it is given none.
func (c CLI) SelectedStack(ctx context.Context) (string, error) {
	output, err := c.run(ctx, call{args: []string{"stack", "--show-name"}})
	return strings.TrimSpace(string(output)), err
}

// FullName returns a stack's name with its organization and project.
func (c CLI) FullName(ctx context.Context, stack string) (string, error) {
	args := []string{"stack", "--show-name", "--fully-qualify-stack-names"}
	output, err := c.run(ctx, call{args: args, stack: stack})
	return strings.TrimSpace(string(output)), err
}

// Load has pulumi load a stack's state, which an export does not: that takes the key to its secrets.
func (c CLI) Load(ctx context.Context, stack string) error {
	_, err := c.run(ctx, call{args: []string{"stack"}, stack: stack})
	return err
}

// Stacks returns the names of all stacks that the current login can see, sorted.
func (c CLI) Stacks(ctx context.Context) ([]string, error) {
	output, err := c.run(ctx, call{args: []string{"stack", "ls", "--all", "--json"}})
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

// BackendURL returns the address of the backend that the other commands use.
func (c CLI) BackendURL(ctx context.Context) (string, error) {
	if url := os.Getenv("PULUMI_BACKEND_URL"); url != "" { // it overrules the project and the login
		return url, nil
	}
	output, err := c.run(ctx, call{args: []string{"whoami", "--json"}})
	if err != nil {
		return "", err
	}
	var login struct{ URL string }
	if err := json.Unmarshal(output, &login); err != nil {
		return "", fmt.Errorf("reading the backend's address: %w", err)
	}
	return login.URL, nil
}

// A call is one run of pulumi.
type call struct {
	args  []string
	stack string
	// unshown are more arguments, which no message repeats: the user may have put a secret in them.
	unshown []string
	input   []byte
	// elsewhere is a directory to run in, in place of the project's.
	elsewhere string
	// watch sees standard error as it comes.
	watch io.Writer
}

// shutdownGrace is how long an interrupted pulumi has to stop its plugins.
const shutdownGrace = 10 * time.Second

func (c CLI) run(ctx context.Context, call call) ([]byte, error) {
	if call.stack != "" {
		call.args = append(call.args, "--stack", call.stack)
	}
	commandLine := suggest.Pulumi(call.args...).String()
	if c.Progress != nil {
		defer c.Progress(commandLine)()
	}
	cmd := c.command(ctx, call)
	stdout, stderr := &limitedBuffer{}, &limitedBuffer{}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if call.watch != nil {
		cmd.Stderr = io.MultiWriter(stderr, call.watch)
	}

	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, ErrInterrupted
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("the pulumi CLI is not on the PATH. " +
			"Install it, or work on a file from `pulumi stack export`")
	case stdout.full:
		return nil, fmt.Errorf("%s: %w", commandLine, jsonscan.ErrTooLarge)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		// Standard output is the state, so it is never part of an error.
		failure := c.Failure(fmt.Sprintf("%s failed (%v)", commandLine, err), stderr.data.String(), call.stack)
		failure.killed = cmd.ProcessState != nil && !cmd.ProcessState.Exited()
		return stdout.data.Bytes(), failure
	}
	return stdout.data.Bytes(), nil
}

func (c CLI) command(ctx context.Context, call call) *exec.Cmd {
	args := slices.Concat(call.args, []string{"--non-interactive", "--color", "never"}, call.unshown)
	cmd := exec.CommandContext(ctx, "pulumi", args...)
	cmd.Dir, cmd.Stdin = c.Dir, bytes.NewReader(call.input)
	if call.elsewhere != "" {
		cmd.Dir = call.elsewhere
	}
	cmd.Env = slices.DeleteFunc(cmd.Environ(), unwanted)
	if call.elsewhere != "" {
		cmd.Env = append(cmd.Env, cwdVariable+"="+call.elsewhere)
	}
	detach(cmd)
	cmd.Cancel = func() error {
		if err := cmd.Process.Signal(os.Interrupt); err != nil { // Windows cannot send one
			return cmd.Process.Kill()
		}
		return nil
	}
	cmd.WaitDelay = shutdownGrace
	return cmd
}

// A limitedBuffer refuses to grow past the limit on input.
type limitedBuffer struct {
	data bytes.Buffer
	full bool
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.data.Len()+len(data) > jsonscan.MaxSize {
		b.full = true
		return 0, jsonscan.ErrTooLarge
	}
	return b.data.Write(data)
}
