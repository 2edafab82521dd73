package cli

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/surgery"
	"github.com/stack-doctor/stack-doctor/internal/words"
	"github.com/stack-doctor/stack-doctor/repair"
	"github.com/stack-doctor/stack-doctor/state"
)

func (p *program) fixCommand() *cli.Command {
	return &cli.Command{
		Name: "fix", Usage: "repair what can be repaired without a guess", ArgsUsage: "[FILE]",
		Description: help("It is a dry run unless given --write or -o. It finds its input as scan does, but --write with no file always means ./state.json. "+
			"Only the edited bytes change, and the result is scanned before it is written.",
			"stack-doctor fix --write\nstack-doctor fix backup.json.gz -o state.json\nstack-doctor fix --stack dev --write --verify",
			"0 no error would remain; 1 some would, or --verify rolled it back; 2 it could not run"),
		Flags: slices.Concat([]cli.Flag{
			boolFlag("include-review", "also apply the repairs that need review"),
			listFlag("only", "repair only the findings of this `CHECK`"),
			listFlag("skip", "do not repair the findings of this `CHECK`"),
			listFlag("urn", "repair only the resource with this `URN`"),
			boolFlag("no-repairs", "only convert the input to an export that Pulumi imports"),
		}, writeFlags(true), evidenceFlags()),
		Action: p.fix,
	}
}

func (p *program) fix(c *cli.Context) error {
	files, err := operands(c, 0, 1)
	if err != nil {
		return err
	}
	w, err := p.newWriter(c)
	if err != nil {
		return err
	}
	only, err := checkIDs(c, "only")
	if err != nil {
		return err
	}
	known, err := p.loadEvidence(c)
	if err != nil {
		return err
	}
	in, err := p.loadOne(c, files)
	if err != nil {
		return err
	}
	skip, _ := checkIDs(c, "skip") // the writer has checked them
	urns, none := c.StringSlice("urn"), c.Bool("no-repairs")
	if err := (&surgery.Selector{URNs: urns}).Unmatched(in.state); err != nil {
		return named(in.Name, err)
	}
	options := known.options(in.state)
	result, err := repair.Fix((*state.State)(in.state.Handle()), repair.Options{
		Evidence: options, IncludeReview: c.Bool("include-review"),
		AllowNullSecrets: true, // the write path decides
		Select: func(f doctor.Finding) bool {
			return !none && !known.config.Ignores(f) && !slices.Contains(skip, f.Check) &&
				(only == nil || slices.Contains(only, f.Check)) && (len(urns) == 0 || slices.Contains(urns, f.URN))
		},
	})
	if err != nil {
		return named(in.Name, err)
	}
	ch, err := w.admit(&change{input: in, after: snapshot.Of(result.State), options: options, findings: result.Remaining, fixed: result.Fixed})
	if err != nil {
		return err
	}

	remaining, ignored := known.config.Apply(ch.findings)
	left := report.Count(remaining)
	left.Ignored = ignored
	w.out.Line(report.Bold, in.heading())
	w.show(ch)
	w.out.Findings(slices.DeleteFunc(slices.Clone(remaining), func(f doctor.Finding) bool { return f.Severity < doctor.Error }), in.target(c))
	w.out.Blank()
	w.summariseFix(result.Fixed, remaining, left)
	if err = w.commit(ch); err == nil && left.Errors > 0 {
		err = errFindings
	}
	return w.finish(err)
}

func (w *writer) summariseFix(fixed, remaining []doctor.Finding, left report.Summary) {
	counts := map[string]int{}
	var checks []string
	for _, f := range fixed {
		if counts[f.Check]++; counts[f.Check] == 1 {
			checks = append(checks, f.Check)
		}
	}
	text := words.Count(len(fixed), "fix")
	for i, check := range checks {
		checks[i] = fmt.Sprintf("%s: %d", check, counts[check])
	}
	if checks != nil {
		text += " (" + words.Some(checks, len(checks)) + ")"
	}
	w.out.Paragraph("", text+". What remains: "+left.String()+".")
	review := 0
	for _, f := range remaining {
		if f.Fix != nil && !f.Fix.Safe && f.Severity > doctor.Note {
			review++
		}
	}
	if review > 0 && !w.c.Bool("include-review") {
		w.out.Linef(report.Yellow, "--include-review adds %s, which `stack-doctor scan` describes.", words.Count(review, "more fix"))
	}
}
