package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// takesEscapes reports whether a stream is a terminal that can show colours and rewrite a line.
func takesEscapes(out io.Writer) bool { return isTerminal(out) && os.Getenv("TERM") != "dumb" }

func newPrinter(out io.Writer, verbose bool) *report.Printer {
	printer := report.NewPrinter(out, takesEscapes(out) && os.Getenv("NO_COLOR") == "")
	printer.Verbose = verbose
	return printer
}

// print writes a text report to standard output.
func (p *program) print(verbose bool, write func(*report.Printer)) error {
	printer := newPrinter(p.stdout, verbose)
	write(printer)
	return printer.Flush()
}

// warn writes to standard error at once. Lines after the first are indented, so that text from a state or from Pulumi
// cannot pass for a message of its own.
func (p *program) warn(text string) {
	p.warning.Lock()
	defer p.warning.Unlock()
	p.status("")
	for i, line := range strings.Split("stack-doctor: "+suggest.Respell(text), "\n") {
		if i > 0 && !strings.HasPrefix(line, "  ") {
			line = "  " + line
		}
		_, _ = fmt.Fprintln(p.stderr, words.Line(line)) // there is nowhere else to say it
	}
}

// status replaces the progress line on a terminal. An empty text clears it.
func (p *program) status(text string) {
	if !takesEscapes(p.stderr) {
		return
	}
	// A line that wraps could not be taken back.
	runes := []rune(words.Plain(text))
	if file, ok := p.stderr.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			runes = runes[:min(len(runes), columns-1)]
		}
	}
	_, _ = fmt.Fprint(p.stderr, "\r\x1b[K"+string(runes)) // progress is best effort
}

// showRunning shows what is running, and for how long, until the function that it returns is called.
func (p *program) showRunning(what string) (done func()) {
	start, stop := time.Now(), make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for {
			p.status(fmt.Sprintf("[%ds] %s", int(time.Since(start).Seconds()), what))
			select {
			case <-stop:
				p.status("")
				return
			case <-time.After(time.Second):
			}
		}
	})
	return func() {
		close(stop)
		ticking.Wait()
	}
}

// showCount shows how many states have been read, and clears the line after the last.
func (p *program) showCount(done, total int) {
	if done == total {
		p.status("")
	} else {
		p.status(fmt.Sprintf("Read %d of %d", done, total))
	}
}

// interruptibly waits for a read that may never end, unless the user gives up.
func interruptibly(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	type result struct {
		data []byte
		err  error
	}
	finished := make(chan result, 1)
	go func() {
		data, err := read()
		finished <- result{data, err}
	}()
	select {
	case r := <-finished:
		return r.data, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// canAsk reports whether somebody is there to answer a question.
func (p *program) canAsk() bool {
	if !suggest.AsPlugin {
		return isTerminal(p.stdin)
	}
	// Pulumi stands between a plugin and the terminal, and passes on what is typed. Only Linux shows Pulumi's input.
	path := "/dev/tty"
	if runtime.GOOS == "linux" {
		path = fmt.Sprintf("/proc/%d/fd/0", os.Getppid())
	}
	input, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return false
	}
	defer func() { _ = input.Close() }()
	return isTerminal(input)
}

// confirm asks a question on the terminal, below a line with a caveat. Anything but yes is no.
func (p *program) confirm(ctx context.Context, caveat, question string) (bool, error) {
	_, _ = fmt.Fprintf(p.stderr, "%s\n%s [y/N] ", caveat, words.Plain(question)) // an unseen question gets no yes
	answer, _ := interruptibly(ctx, func() ([]byte, error) { return bufio.NewReader(p.stdin).ReadBytes('\n') })
	word := strings.ToLower(strings.TrimSpace(string(answer)))
	return word == "y" || word == "yes", ctx.Err()
}
