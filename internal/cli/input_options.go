package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"
)

// inputOptions say which states a command reads, and what else it may know about them. A flag that the command does
// not have leaves its field empty.
type inputOptions struct {
	files     []string
	stacks    []string
	cwd       string
	allStacks bool
	project   string
	// ignorePipe keeps standard input from standing in for a missing file.
	ignorePipe bool

	configFile, previewFile string
	noIgnores               bool
}

const stackUsage = "work on the live stack `NAME`, through the pulumi CLI"

// stackFlags are for a command that takes one live stack.
func stackFlags() []cli.Flag { return []cli.Flag{textFlag("stack", stackUsage), cwdFlag()} }

// manyStacksFlags are for a command that takes several.
func manyStacksFlags() []cli.Flag { return []cli.Flag{listFlag("stack", stackUsage), cwdFlag()} }

func cwdFlag() cli.Flag {
	return textFlag("cwd", "with --stack: run pulumi in `DIR`, the project's directory")
}

func configFlag() cli.Flag {
	return textFlag("config", "read the configuration from `FILE`, not from the nearest .stack-doctor.yaml")
}

func evidenceFlags() []cli.Flag {
	const usage = "use the preview in `FILE`, as JSON or text, to tell which names were generated"
	return []cli.Flag{textFlag("preview", usage), configFlag(),
		boolFlag("no-ignores", "go by the configuration as if it ignored no finding")}
}

// readInputOptions reads the flags above. files are the operands that --stack would take the place of.
func readInputOptions(c *cli.Context, files []string) (inputOptions, error) {
	opts := inputOptions{
		files:       files,
		stacks:      readValues(c, "stack"),
		cwd:         c.String("cwd"),
		configFile:  c.String("config"),
		previewFile: c.String("preview"),
		allStacks:   c.Bool("all-stacks"),
		project:     c.String("project"),
		noIgnores:   c.Bool("no-ignores"),
	}
	switch {
	case opts.allStacks && len(opts.stacks)+len(files) > 0:
		return opts, errors.New("--all-stacks takes no file and no --stack")
	case opts.isLive() && len(files) > 0:
		return opts, errors.New("give a file or --stack, not both")
	case slices.Contains(opts.stacks, ""):
		return opts, errors.New("--stack is empty")
	case hasDuplicates(opts.stacks):
		return opts, errors.New("--stack names the same stack twice")
	}
	return opts, opts.checkCwd(opts.isLive() || opts.allStacks)
}

func (o inputOptions) checkCwd(runsPulumi bool) error {
	switch {
	case o.cwd != "" && !runsPulumi:
		return errors.New("--cwd only says where to run pulumi, so it needs --stack")
	case !isDirectory(cmp.Or(o.cwd, ".")):
		return fmt.Errorf("--cwd: %s is not a directory", o.cwd)
	}
	return nil
}

// readOneInput is readInputOptions for a command whose only operand is an optional file.
func readOneInput(c *cli.Context) (inputOptions, error) {
	files, err := operands(c, 0, 1)
	if err != nil {
		return inputOptions{}, err
	}
	return readInputOptions(c, files)
}

func (o inputOptions) isLive() bool { return len(o.stacks) > 0 }

func hasDuplicates(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// storedStackOptions are those of a command that reads what a backend keeps around one stack.
type storedStackOptions struct {
	inputOptions
	stack string
	// backend is a DIY backend's directory, or "" for the backend that pulumi is logged in to.
	backend string
	format  string
	verbose bool
}

func storedStackFlags() []cli.Flag {
	return []cli.Flag{
		textFlag("stack", "the stack's `NAME`; in a DIR also PROJECT/NAME"),
		cwdFlag(),
		formatFlag(formatText, formatJSON),
	}
}

func readStoredStackOptions(c *cli.Context) (storedStackOptions, error) {
	if _, err := operands(c, 0, 1); err != nil {
		return storedStackOptions{}, err
	}
	input, err := readInputOptions(c, nil)
	if err != nil {
		return storedStackOptions{}, err
	}
	opts := storedStackOptions{
		inputOptions: input, stack: c.String("stack"), backend: c.Args().First(),
		format: c.String("format"), verbose: c.Bool("verbose"),
	}
	if opts.stack == "" {
		return opts, fmt.Errorf("%s needs one --stack", c.Command.Name)
	}
	return opts, nil
}
