// Package cli is the command line: it reads flags, makes the calls, and says what happened. Each command has a file.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// The exit codes.
const (
	exitOK       = 0
	exitFindings = 1
	exitTrouble  = 2
)

// errFindings ends a command that ran and has reported something that the user must act on.
var errFindings = errors.New("findings")

// errReported ends a command that could not do all of its work, and has said why.
var errReported = errors.New("reported")

// version is set by `make dist`.
var version string

// Version returns the release's version, or what the Go toolchain recorded about the build.
func Version() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		recorded = info.Main.Version
	}
	return cmp.Or(version, recorded, "devel")
}

// A program is one run of the command.
type program struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	line           commandLine
	stdinTaken     bool
	// readStream is set once something has been read that cannot be read again.
	readStream     bool
	releaseSignals func()
	complaining    sync.Mutex
}

// Run runs the command line, without the program's name, and returns the exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	p := &program{stdin: stdin, stdout: stdout, stderr: stderr}
	defer func() {
		if p.releaseSignals != nil {
			p.releaseSignals()
		}
	}()
	switch err := p.run(ctx, args); {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, errReported):
	case errors.Is(err, context.Canceled), err == pulumi.ErrInterrupted: //nolint:errorlint // a wrapped one says what was done
		p.complain(errors.New("interrupted; nothing was changed"))
	default:
		p.complain(err)
	}
	return exitTrouble
}

func (p *program) complain(err error) { p.warn(err.Error()) }

// warn writes to standard error at once. Only lines that are set up as continuations may start a new line.
func (p *program) warn(text string) {
	p.complaining.Lock()
	defer p.complaining.Unlock()
	p.status("")
	lines := strings.Split("stack-doctor: "+text, "\n")
	for i, line := range lines {
		if i > 0 && !strings.HasPrefix(line, "  ") {
			line = "  " + line
		}
		_, _ = fmt.Fprintln(p.stderr, words.Line(line)) // there is nowhere else to say it
	}
}

func (p *program) run(ctx context.Context, args []string) error {
	app := p.newApp()
	if len(args) > 0 && args[0] == completeCommand {
		return p.complete(app, args[1:])
	}
	if slices.Equal(args, []string{"--version"}) || slices.Equal(args, []string{"version"}) {
		_, err := fmt.Fprintln(p.stdout, "stack-doctor", Version())
		return err
	}
	var err error
	if p.line, err = arrange(app.Commands, args); err != nil {
		return err
	}
	return app.RunContext(ctx, slices.Concat([]string{app.Name}, p.line.words, []string{"--"}, p.line.operands))
}

func (p *program) newApp() *cli.App {
	app := &cli.App{
		Name:      "stack-doctor",
		HelpName:  "stack-doctor",
		Usage:     "diagnose and repair Pulumi state",
		UsageText: "stack-doctor COMMAND [flags] [FILE]",
		Description: help("It works offline on the file that `pulumi stack export` writes, or with --stack on a live stack. Nothing changes without --write or -o.",
			"pulumi stack export --file state.json\nstack-doctor scan state.json\nstack-doctor fix --write\npulumi stack import --file state.json",
			"0 all is well, 1 there is something to act on, 2 it could not run"),
		Commands: []*cli.Command{
			p.scanCommand(), p.fixCommand(), p.explainCommand(), p.checksCommand(), p.listCommand(), p.editCommand(), p.migrateCommand(),
			p.diffCommand(), p.restoreCommand(), p.importCommand(), p.unmanagedCommand(), p.historyCommand(), p.completionCommand(),
		},
		Flags:  []cli.Flag{boolFlag("version", "print the version")},
		Action: func(*cli.Context) error { return errors.New("name a command; `stack-doctor --help` lists them") },

		Reader: p.stdin, Writer: p.stdout, ErrWriter: p.stderr,
		HideHelpCommand: true, HideVersion: true,
		DisableSliceFlagSeparator: true,                         // URNs hold commas
		ExitErrHandler:            func(*cli.Context, error) {}, // Run maps errors to exit codes
		OnUsageError:              usageError,
	}
	var prepare func([]*cli.Command)
	prepare = func(commands []*cli.Command) {
		for _, command := range commands {
			command.HideHelpCommand, command.OnUsageError = true, usageError
			prepare(command.Subcommands)
		}
	}
	prepare(app.Commands)
	return app
}

// usageError keeps the library from printing help into a stream that a program may be reading.
func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w; see `%s --help`", err, c.Command.HelpName)
}

// help lays out a command's description, examples and exit codes.
func help(text, examples, exitCodes string) string {
	const width = 100
	lines := append(report.Wrap("", text, width), "", "Example:")
	for example := range strings.SplitSeq(examples, "\n") {
		lines = append(lines, "  "+example)
	}
	return strings.Join(append(append(lines, ""), report.Wrap("Exit codes: ", exitCodes+".", width)...), "\n")
}
