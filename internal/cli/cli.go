// Package cli is the command line. Each command has a file, with three parts:
//
//   - xCommand declares its help and its flags;
//   - readXOptions reads the flags into an options struct, and refuses those that do not go together;
//   - runX makes the calls and prints the report. Neither it nor anything below it sees a flag.
//
// Commands that change a state share the writer in write*.go, which puts the work of package commit into words.
// A command ends with an error, from which Run takes the exit code.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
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

// outcome is the result of a command that has printed its report, or failed to with err.
func outcome(err error, found bool) error {
	if err == nil && found {
		return errFindings
	}
	return err
}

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

	// stdinTaken is set once a source has claimed standard input.
	stdinTaken bool
	// readStream is set once a source is something that cannot be read again, such as a pipe.
	readStream bool
	// releaseSignals undoes holdSignals. It is nil until that has been called.
	releaseSignals func()
	// warning keeps the lines of one warning together.
	warning sync.Mutex
}

// Run runs the command line, without the program's name, and returns the exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	p := &program{stdin: stdin, stdout: stdout, stderr: stderr}
	defer func() {
		if p.releaseSignals != nil {
			p.releaseSignals()
		}
	}()
	err := p.run(ctx, args)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, errReported):
	case isInterruptedBeforeWrite(err):
		p.warn("interrupted; nothing was changed")
	default:
		p.warn(err.Error())
	}
	return exitTrouble
}

func isInterruptedBeforeWrite(err error) bool {
	//nolint:errorlint // an error that wraps ErrInterrupted says what was done by then
	return errors.Is(err, context.Canceled) || err == pulumi.ErrInterrupted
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
	line, err := arrange(app.Commands, args)
	if err != nil {
		return err
	}
	p.line = line
	return app.RunContext(ctx, slices.Concat([]string{app.Name}, line.words, []string{"--"}, line.operands))
}

var appHelp = help{
	about: []string{
		"It works offline on the file that `pulumi stack export` writes, or on a live stack with --stack. " +
			"Nothing changes without --write or -o.",
	},
	examples: []string{
		"pulumi stack export --file state.json",
		"stack-doctor scan state.json",
		"stack-doctor fix --write",
		"pulumi stack import --file state.json",
	},
	exits: exits{ok: "all is well", findings: "there is something to act on", trouble: "the command could not run"},
}

func (p *program) newApp() *cli.App {
	commands := []*cli.Command{
		p.scanCommand(),
		p.fixCommand(),
		p.explainCommand(),
		p.recoverCommand(),
		p.checksCommand(),
		p.listCommand(),
		p.showCommand(),
		p.editCommand(),
		p.migrateCommand(),
		p.diffCommand(),
		p.redactCommand(),
		p.restoreCommand(),
		p.importCommand(),
		p.unmanagedCommand(),
		p.historyCommand(),
		p.completionCommand(),
	}
	for _, command := range withSubcommands(commands) {
		command.HideHelpCommand = true // a file may be called "h" or "help"
		command.OnUsageError = usageError
	}
	return &cli.App{
		Name:        "stack-doctor",
		HelpName:    "stack-doctor",
		Usage:       "diagnose and repair Pulumi state",
		UsageText:   "stack-doctor COMMAND [flags] [FILE]",
		Description: appHelp.String(),
		Commands:    commands,
		Flags:       []cli.Flag{boolFlag("version", "print the version")},
		Action: func(*cli.Context) error {
			return errors.New("name a command; `stack-doctor --help` lists them")
		},

		Reader: p.stdin, Writer: p.stdout, ErrWriter: p.stderr,
		HideHelpCommand: true, HideVersion: true,
		DisableSliceFlagSeparator: true,                         // URNs hold commas
		ExitErrHandler:            func(*cli.Context, error) {}, // Run maps errors to exit codes
		OnUsageError:              usageError,
	}
}

// withSubcommands lists the commands, each followed by all below it.
func withSubcommands(commands []*cli.Command) []*cli.Command {
	var all []*cli.Command
	for _, command := range commands {
		all = append(all, command)
		all = append(all, withSubcommands(command.Subcommands)...)
	}
	return all
}

// action joins the two halves of a command: read takes its options from the flags, and run does its work.
func action[Options any](
	read func(*cli.Context) (Options, error),
	run func(context.Context, Options) error,
) cli.ActionFunc {
	return func(c *cli.Context) error {
		opts, err := read(c)
		if err != nil {
			return err
		}
		return run(c.Context, opts)
	}
}

// usageError keeps the library from printing help into a stream that a program may be reading.
func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w; see `%s --help`", err, c.Command.HelpName)
}
