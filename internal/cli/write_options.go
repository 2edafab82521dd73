package cli

import (
	"cmp"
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
	// summaryAsJSON has standard output take a batch's summary, and standard error the report.
	summaryAsJSON bool
	// checkOnly makes a dry run fail if it has something to change.
	checkOnly bool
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
		inputOptions:  input,
		write:         c.Bool("write"),
		output:        c.String("output"),
		verbose:       c.Bool("verbose"),
		skip:          skip,
		yes:           c.Bool("yes"),
		verify:        c.Bool("verify"),
		dropPending:   c.Bool("drop-pending"),
		asCheckpoint:  c.String("as") == checkpoint,
		summaryAsJSON: c.String("format") == formatJSON,
	}
	opts.ignorePipe = opts.write // a pipe cannot be written back
	return opts, cmp.Or(opts.checkBatch(), opts.checkDestination())
}

func (o writeOptions) checkDestination() error {
	switch {
	case o.write && o.output != "":
		return errors.New("give --write or -o, not both")
	case o.asCheckpoint && o.hasStacks() && o.output == "":
		return errors.New("--as checkpoint writes a file, so with --stack it needs -o")
	case o.verify && !o.writesLive():
		return errors.New("--verify previews a live stack before and after the change, so it needs --stack and --write")
	}
	return nil
}

// batchFlags are for a command that can change many stacks. verb begins the help of --all-stacks.
func batchFlags(verb string) []cli.Flag {
	summary := choiceFlag("format", "for live stacks: print the summary in this `FORMAT`", formatText, formatJSON)
	return append(fleetFlags(verb), summary)
}

// isBatch reports whether the command ends with a summary of its stacks.
func (o writeOptions) isBatch() bool {
	return o.allStacks || len(o.stacks) > 1 || o.summaryAsJSON || o.project != ""
}

func (o writeOptions) checkBatch() error {
	switch {
	case !o.isBatch():
		return nil
	case !o.hasStacks():
		return errors.New("--format json and --project are for live stacks, so they need --stack or --all-stacks")
	case o.output != "":
		return errors.New("-o writes one state, so it takes only one --stack, and no --format json or --project")
	}
	return nil
}

func (o writeOptions) hasStacks() bool { return o.isLive() || o.allStacks }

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

func (o writeOptions) writesLive() bool { return o.write && o.hasStacks() }

func (o writeOptions) allowsNullSecrets() bool { return slices.Contains(o.skip, checkid.SecretNull) }
