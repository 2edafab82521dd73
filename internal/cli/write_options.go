package cli

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

// writeOptions are those of every command that changes a state.
type writeOptions struct {
	inputOptions
	write   bool
	output  string
	verbose bool
	skip    []string // check IDs

	yes, verify, dropPending bool

	// asCheckpoint has a file get the form that a backend stores, and not an export.
	asCheckpoint bool
	// convertOnly makes a plain export worth writing although nothing is edited.
	convertOnly bool
	// lineMayHoldSecret keeps a dry run from printing its own command line again.
	lineMayHoldSecret bool
}

func writeFlag() cli.Flag { return boolFlag("write", "make the change, after saving a backup") }

const checkpoint = "checkpoint"

// outputFlags say where the result goes.
func outputFlags() []cli.Flag {
	return []cli.Flag{
		writeFlag(),
		textFlag("output", "write the result to `FILE`, or - for standard output", "o"),
		choiceFlag("as", "write a file in this `FORM`; a checkpoint is for SST", "export", checkpoint),
		verboseFlag(),
	}
}

// liveWriteFlags go with --stack.
func liveWriteFlags() []cli.Flag {
	const when = "with --stack and --write: "
	return []cli.Flag{
		boolFlag("yes", when+"do not ask for confirmation"),
		boolFlag("verify", when+"preview before and after the change, and roll it back if it adds "+
			"a create, replace or delete"),
		boolFlag("drop-pending", when+"go ahead although the import discards pending operations"),
	}
}

// guardFlags are for every command but fix, whose own --skip and evidence flags do more.
func guardFlags() []cli.Flag {
	return []cli.Flag{
		checksFlag("skip", "write a state even if all its secrets are null; the only `CHECK` to skip is secret-null"),
		configFlag(),
	}
}

// readWriteOptions reads the flags above, for the given input.
func readWriteOptions(c *cli.Context, input inputOptions) (writeOptions, error) {
	skip, err := readCheckIDs(c, "skip")
	if err != nil {
		return writeOptions{}, err
	}
	opts := writeOptions{
		inputOptions: input,
		write:        c.Bool("write"),
		output:       c.String("output"),
		verbose:      c.Bool("verbose"),
		skip:         skip,
		yes:          c.Bool("yes"),
		verify:       c.Bool("verify"),
		dropPending:  c.Bool("drop-pending"),
		asCheckpoint: c.String("as") == checkpoint,
	}
	opts.ignorePipe = opts.write // a pipe cannot be written back
	switch {
	case opts.write && opts.output != "":
		return opts, errors.New("give --write or -o, not both")
	case opts.asCheckpoint && opts.isLive() && opts.output == "":
		return opts, errors.New("--as checkpoint writes a file, so with --stack it needs -o")
	case opts.verify && !opts.writesLive():
		return opts, errors.New(
			"--verify previews a live stack before and after the change, so it needs --stack and --write")
	}
	return opts, nil
}

// readOneWrite is readWriteOptions for a command whose only operand is an optional file.
func readOneWrite(c *cli.Context) (writeOptions, error) {
	input, err := readOneInput(c)
	if err != nil {
		return writeOptions{}, err
	}
	return readWriteOptions(c, input)
}

func (o writeOptions) dryRun() bool { return !o.write && o.output == "" }

func (o writeOptions) toStdout() bool { return o.output == "-" || o.output == "/dev/stdout" }

func (o writeOptions) writesLive() bool { return o.write && o.isLive() }

func (o writeOptions) allowsNullSecrets() bool { return slices.Contains(o.skip, checkid.SecretNull) }
