package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/unmanaged"
)

var unmanagedHelp = help{
	about: []string{
		"Compares the output of `kubectl get -o json` or `-o yaml` with a state. If there is any doubt about an " +
			"object, it gives the reason and does not list the object as unmanaged.",
		"--format names prints only the unmanaged objects, as arguments for `kubectl delete`. " +
			"This command deletes nothing itself.",
	},
	examples: []string{
		"kubectl get clusterrole/reader -o json --show-managed-fields | stack-doctor unmanaged --objects - state.json",
	},
	exits: exits{ok: "done, whatever it found", trouble: "the command could not run"},
}

func (p *program) unmanagedCommand() *cli.Command {
	flags := []cli.Flag{
		textFlag("objects", "the `FILE` from kubectl get, or - for standard input"),
		formatFlag(formatText, formatNames, formatJSON),
		boolFlag("managed-fields-shown",
			"say that kubectl ran with --show-managed-fields, so an object that shows none really has none"),
	}
	return &cli.Command{
		Name:        "unmanaged",
		Usage:       "tell which Kubernetes objects a stack does not manage",
		ArgsUsage:   "--objects FILE [STATE]",
		Description: unmanagedHelp.String(),
		Flags:       slices.Concat(flags, stackFlags()),
		Action:      action(readUnmanagedOptions, p.runUnmanaged),
	}
}

type unmanagedOptions struct {
	inputOptions
	objectsFile        string
	managedFieldsShown bool
	format             string
}

func readUnmanagedOptions(c *cli.Context) (unmanagedOptions, error) {
	input, err := readOneInput(c)
	if err != nil {
		return unmanagedOptions{}, err
	}
	opts := unmanagedOptions{
		inputOptions:       input,
		objectsFile:        c.String("objects"),
		managedFieldsShown: c.Bool("managed-fields-shown"),
		format:             c.String("format"),
	}
	if opts.objectsFile == "" {
		return opts, errors.New("unmanaged needs --objects, the output of `kubectl get -o json --show-managed-fields`")
	}
	return opts, nil
}

func (p *program) runUnmanaged(ctx context.Context, opts unmanagedOptions) error {
	objects, err := parseSource(ctx, p.fileSource(opts.objectsFile), unmanaged.ParseObjects)
	if err != nil {
		return err
	}
	in, err := p.loadOne(ctx, opts.inputOptions)
	if err != nil {
		return err
	}
	verdicts := unmanaged.Classify(in.state, objects, opts.managedFieldsShown)
	switch opts.format {
	case formatJSON:
		return report.ObjectsJSON(p.stdout, in.Name, verdicts)
	case formatNames:
		return p.printUnmanagedNames(verdicts)
	}
	return p.print(false, func(out *report.Printer) {
		out.Line(report.Bold, in.heading())
		out.Objects(verdicts)
	})
}

// printUnmanagedNames keeps standard output for kubectl, and gives the doubts on standard error.
func (p *program) printUnmanagedNames(verdicts []unmanaged.Verdict) error {
	names, doubts := newPrinter(p.stdout, false), newPrinter(p.stderr, false)
	printed := map[string]bool{}
	for _, v := range verdicts {
		arguments := report.ObjectArguments(v.Object)
		switch {
		case v.Status == unmanaged.Unmanaged && !printed[arguments]:
			printed[arguments] = true
			names.Line(report.Plain, arguments)
		case v.Status == unmanaged.InDoubt || v.Status == unmanaged.Foreign:
			doubts.Line(report.Plain, "not listed: "+arguments+": "+v.Reason)
		}
	}
	return errors.Join(names.Flush(), doubts.Flush())
}
