package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/change/fixes"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
	"github.com/stack-doctor/stack-doctor/repair"
	"github.com/stack-doctor/stack-doctor/state"
)

func (p *program) fixCommand() *cli.Command {
	return &cli.Command{
		Name: "fix", Usage: "repair what can be repaired without a guess", ArgsUsage: "[FILE]",
		Description: help("It is a dry run unless given --write or -o. It finds its input as scan does, but --write with no file always means ./state.json. "+
			"Only the edited bytes change, and the result is scanned before it is written.",
			"stack-doctor fix --write\nstack-doctor fix backup.json.gz -o state.json\nstack-doctor fix --stack dev --write --verify",
			"0 no error would remain; 1 some would, or --verify failed; 2 refused, or it could not run"),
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
	in, err := w.loadOne(files)
	if err != nil {
		return err
	}
	skip, _ := checkIDs(c, "skip") // the writer has checked them
	urns, none := c.StringSlice("urn"), c.Bool("no-repairs")
	if err := (&edit.Selector{URNs: urns}).Unmatched(in.state); err != nil {
		return named(in.Name, err)
	}
	filter := fixes.Filter{None: none, Only: only, Skip: skip, URNs: urns, Ignores: w.known.config.Ignores}
	options := repair.Options{
		Evidence: w.known.options(in.state), IncludeReview: c.Bool("include-review"),
		AllowNullSecrets: true, // the write path decides
		Select:           filter.Selects,
	}
	result, err := repair.Fix((*state.State)(in.state.Handle()), options)
	if err != nil {
		return named(in.Name, err)
	}
	ch, err := w.plan(in, commit.Edit{After: snapshot.Of(result.State), Findings: result.Remaining, Scanned: true}, options.Evidence)
	if err != nil {
		return err
	}
	ch.fixed = result.Fixed

	remaining, ignored := w.known.config.Apply(slices.Concat(in.Misplaced(in.state), ch.Findings))
	left := fleet.Count(remaining)
	left.Ignored = ignored
	w.out.Line(report.Bold, in.heading())
	w.show(ch)
	target := w.targetAfter(ch)
	w.out.StillOpen(lostEntries(result.Fixed), target)
	w.out.Findings(slices.DeleteFunc(slices.Clone(remaining), func(f doctor.Finding) bool { return f.Severity < doctor.Error }), target)
	w.out.Blank()
	w.summariseFix(result.Fixed, left)
	if more := moreWithReview(result, options); more > 0 {
		w.out.Linef(report.Yellow, "--include-review adds %s, which `stack-doctor scan --verbose` describes.", words.Count(more, "more fix"))
	}
	err = w.commit(ch)
	// Errors that remain have their own exit code, whatever else a dry run has to say.
	if refused := (errWouldBeRefused{}); left.Errors > 0 && errors.As(err, &refused) {
		err = w.out.Flush()
		w.complain(refused)
	}
	if err == nil && left.Errors > 0 {
		err = errFindings
	}
	return w.finish(err)
}

// lostEntries returns the fixed findings that point to an entry which the state has lost, and which may have had an
// object. The fix lets Pulumi accept the state, but does not bring the entry back.
func lostEntries(fixed []doctor.Finding) (lost []doctor.Finding) {
	for _, f := range fixed {
		if len(f.Choices) > 0 && (f.Check == checkid.DependencyMissing || f.Check == checkid.ParentMissing) {
			lost = append(lost, f)
		}
	}
	return lost
}

// moreWithReview counts the fixes that --include-review would add, by making them: one may lead to others, or be
// withheld.
func moreWithReview(result *repair.Result, options repair.Options) int {
	choice := fixes.Choice{IncludeReview: options.IncludeReview, Select: options.Select}
	if !choice.WorthReview(result.Remaining) {
		return 0
	}
	options.IncludeReview = true
	reviewed, err := repair.Fix(result.State, options)
	if err != nil {
		return 0
	}
	return len(reviewed.Fixed)
}

func (w *writer) summariseFix(fixed []doctor.Finding, left fleet.Summary) {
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
	w.out.Paragraph("", text+". What remains: "+report.Counts(left)+".")
}
