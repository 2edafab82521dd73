package pulumi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// ErrUnconfirmed marks an import that the backend may have received. Pulumi Cloud applies one in its own time,
// so it can still land after the CLI has failed.
var ErrUnconfirmed = errors.New("the backend did not confirm the import")

// Import replaces a stack's state. Once it has started, ctx no longer stops it: only Abort does.
func (c CLI) Import(ctx context.Context, stack string, export []byte) error {
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	request := call{args: []string{"stack", "import"}, stack: stack, input: export}
	cleanUp, err := c.spareProjectFiles(&request)
	if err != nil {
		return err
	}
	defer cleanUp()

	waiting, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	go func() {
		select {
		case <-c.Abort:
			giveUp()
		case <-waiting.Done():
		}
	}()
	request.watch = &pollingWatch{cli: c, giveUp: giveUp}
	_, err = c.run(waiting, request)

	var failure *Failure
	switch {
	case errors.Is(err, ErrInterrupted):
		return fmt.Errorf("%w, and stack-doctor stopped waiting for it", ErrUnconfirmed)
	case errors.As(err, &failure) && failure.mayHaveImported():
		return fmt.Errorf("%w: %w", ErrUnconfirmed, err)
	}
	return err
}

var refusedByBackend = regexp.MustCompile(`currently locked|requires logging in|\[4\d\d\]|import unsuccessful`)

// mayHaveImported reports whether the state may have reached the backend, with no clear refusal in answer.
func (f *Failure) mayHaveImported() bool {
	if f.killed || strings.Contains(f.messages, "waiting for import") {
		return true
	}
	sent := strings.Contains(f.messages, "could not import deployment")
	return sent && !refusedByBackend.MatchString(f.messages)
}

// A pollingWatch passes on the warnings of an import. When the CLI cannot ask the service how the import went,
// it warns and tries again without end, so the watch also ends the wait.
type pollingWatch struct {
	cli      CLI
	giveUp   func()
	partial  []byte
	last     string
	failures int
}

// mostPollingFailures is how many failures the CLI reports in about a minute.
const mostPollingFailures = 20

// notAllowed matches the errors that no second try cures.
var notAllowed = regexp.MustCompile(`(?i)\[40[13]\]|forbidden|unauthorized|pulumi login|logging in`)

func (w *pollingWatch) Write(data []byte) (int, error) {
	w.partial = append(w.partial, data...)
	end := bytes.LastIndexByte(data, '\n')
	if end < 0 {
		return len(data), nil
	}
	end += len(w.partial) - len(data)
	for line := range strings.Lines(string(w.partial[:end])) {
		w.read(strings.TrimSpace(line))
	}
	w.partial = w.partial[end+1:]
	return len(data), nil
}

func (w *pollingWatch) read(line string) {
	if !strings.HasPrefix(line, "warning:") || containsAny(line, "retrying in", "new version of Pulumi") {
		return
	}
	if line != w.last && w.cli.Warn != nil {
		w.cli.Warn("pulumi: " + words.Plain(w.cli.masked(line)))
	}
	w.last = line
	if !strings.Contains(line, "error querying update status") {
		return
	}
	w.failures++
	if w.failures >= mostPollingFailures || notAllowed.MatchString(line) {
		w.giveUp()
	}
}
