package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/unmanaged"
)

func (p *program) unmanagedCommand() *cli.Command {
	return &cli.Command{
		Name: "unmanaged", Usage: "tell which Kubernetes objects a stack does not manage", ArgsUsage: "--objects FILE [STATE]",
		Description: help("It reads `kubectl get -o json` or `-o yaml`. In doubt an object is not listed as unmanaged, and the reason is given. "+
			"--format names prints only the unmanaged ones, as arguments for `kubectl delete`. It deletes nothing itself.",
			"kubectl get clusterrole/reader -o json --show-managed-fields | stack-doctor unmanaged --objects - state.json",
			"0 done, whatever it found; 2 it could not run"),
		Flags: append([]cli.Flag{
			textFlag("objects", "the `FILE` from kubectl get, or - for standard input"),
			formatFlag("text", "names", "json"),
			boolFlag("managed-fields-shown", "kubectl ran with --show-managed-fields, so an object without any really has none"),
		}, stackFlags()...),
		Action: p.unmanaged,
	}
}

func (p *program) unmanaged(c *cli.Context) error {
	files, err := operands(c, 0, 1)
	if err != nil {
		return err
	}
	if c.String("objects") == "" {
		return errors.New("unmanaged needs --objects, the output of `kubectl get -o json --show-managed-fields`")
	}
	source := p.fileSource(c.String("objects"))
	data, err := source.Read(c.Context)
	if err != nil {
		return named(source.Name, err)
	}
	objects, err := unmanaged.ParseObjects(data)
	if err != nil {
		return named(source.Name, err)
	}
	in, err := p.loadOne(c, files)
	if err != nil {
		return err
	}
	verdicts := unmanaged.Classify(in.state, objects, c.Bool("managed-fields-shown"))
	switch c.String("format") {
	case "json":
		return report.ObjectsJSON(p.stdout, in.Name, verdicts)
	case "names":
		return p.printUnmanaged(verdicts)
	}
	return p.print(false, func(out *report.Printer) {
		out.Line(report.Bold, in.heading())
		out.Objects(verdicts)
	})
}

// printUnmanaged keeps standard output for kubectl, and gives the doubts on standard error.
func (p *program) printUnmanaged(verdicts []unmanaged.Verdict) error {
	doubts := newPrinter(p.stderr, false)
	return errors.Join(p.print(false, func(out *report.Printer) {
		printed := map[string]bool{}
		for _, v := range verdicts {
			switch arguments := report.ObjectArguments(v.Object); {
			case v.Status == unmanaged.Unmanaged && !printed[arguments]:
				printed[arguments] = true
				out.Line(report.Plain, arguments)
			case v.Status == unmanaged.InDoubt || v.Status == unmanaged.Foreign:
				doubts.Line(report.Plain, "not listed: "+arguments+": "+v.Reason)
			}
		}
	}), doubts.Flush())
}
