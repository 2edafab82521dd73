package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/change/fixes"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var fixHelp = help{
	about: []string{
		"Applies the safe fixes that scan finds. Only the edited bytes change, and the result is scanned before it " +
			"is written. With no FILE or --stack, it reads a pipe if there is one, and otherwise ./state.json. " +
			"With --write and no FILE, it always takes ./state.json.",
		dryRunHelp,
		liveWriteHelp,
	},
	examples: []string{
		"stack-doctor fix --write",
		"stack-doctor fix backup.json.gz -o state.json",
		"stack-doctor fix --stack dev --write --verify",
	},
	exits: exits{
		ok:       "no error remains after the fixes",
		findings: "an error remains, or --verify failed",
		trouble:  "the change is refused, or the command could not run",
	},
}

func (p *program) fixCommand() *cli.Command {
	flags := []cli.Flag{
		boolFlag("include-review", "also apply the repairs that need review"),
		checksFlag("only", "repair only the findings of this `CHECK`"),
		checksFlag("skip", "do not repair the findings of this `CHECK`"),
		listFlag("urn", "repair only the resource with this `URN`"),
		boolFlag("no-repairs", "repair nothing; only convert the input to an export that Pulumi can import"),
	}
	return &cli.Command{
		Name:        "fix",
		Usage:       "repair the faults that have a safe fix",
		ArgsUsage:   "[FILE]",
		Description: fixHelp.String(),
		Flags:       slices.Concat(flags, outputFlags(), stackFlags(), liveWriteFlags(), evidenceFlags()),
		Action:      action(readFixOptions, p.runFix),
	}
}

type fixOptions struct {
	writeOptions
	filter        fixes.Filter
	includeReview bool
}

func readFixOptions(c *cli.Context) (fixOptions, error) {
	write, err := readOneWrite(c)
	if err != nil {
		return fixOptions{}, err
	}
	write.convertOnly = c.Bool("no-repairs")
	only, err := readCheckIDs(c, "only")
	if err != nil {
		return fixOptions{}, err
	}
	return fixOptions{
		writeOptions:  write,
		filter:        fixes.Filter{None: write.convertOnly, Only: only, Skip: write.skip, URNs: c.StringSlice("urn")},
		includeReview: c.Bool("include-review"),
	}, nil
}

func (p *program) runFix(ctx context.Context, opts fixOptions) error {
	w, err := p.newWriter(ctx, opts.writeOptions)
	if err != nil {
		return err
	}
	in, err := w.loadInput(ctx)
	if err != nil {
		return err
	}
	selector := edit.Selector{URNs: opts.filter.URNs}
	if err := selector.Unmatched(in.state); err != nil {
		return named(in.Name, err)
	}
	repaired, err := w.evidence.Fix(in.state, opts.filter, opts.includeReview)
	if err != nil {
		return named(in.Name, err)
	}
	result := commit.Edit{After: snapshot.Of(repaired.State), Findings: repaired.Remaining, Scanned: true}
	ch, err := w.plan(ctx, in, result, repaired.Options.Evidence)
	if err != nil {
		return err
	}
	ch.fixed = repaired.Fixed
	left := w.showFix(ch, repaired)
	ch.errorsLeft = left.Errors

	err = w.commit(ctx, ch)
	// Errors that remain have their own exit code, even if a dry run also has a refusal to report.
	if refusal, isRefusal := errors.AsType[dryRunRefusal](err); isRefusal && left.Errors > 0 {
		err = w.out.Flush()
		w.warn(refusal.Error())
	}
	return w.finish(outcome(err, left.Errors > 0))
}

// showFix prints the change and the errors that it leaves, and returns the count of all that remains.
func (w *writer) showFix(ch *change, repaired fleet.Repaired) fleet.Summary {
	remaining, ignored := w.evidence.Config.Apply(slices.Concat(ch.placement().Misplaced, ch.Findings))
	left := fleet.Count(remaining)
	left.Ignored = ignored
	errorsLeft := slices.DeleteFunc(remaining, func(f doctor.Finding) bool { return f.Severity < doctor.Error })

	w.show(ch)
	target := w.opts.targetAfter(ch)
	w.out.Losses(repaired.Losses(), target)
	w.out.Findings(errorsLeft, target)
	w.out.Blank()
	w.out.Paragraph("", countFixes(repaired.Fixed)+". What remains: "+report.Counts(left)+".")
	if unfixable := countWithoutFix(errorsLeft); unfixable > 0 {
		w.out.Linef(report.Yellow, "fix cannot repair %s. Follow the advice above.", words.Count(unfixable, "error"))
	}
	if left.Warnings > 0 {
		w.out.Linef(report.Plain, "To see the warnings, run `%s`.", target.Line(suggest.Doctor("scan")))
	}
	if more := repaired.MoreWithReview(); more > 0 {
		w.out.Linef(report.Yellow, "--include-review adds %s, which `stack-doctor scan --verbose` describes.",
			words.Count(more, "more fix"))
	}
	return left
}

func countWithoutFix(findings []doctor.Finding) int {
	count := 0
	for _, f := range findings {
		if f.Fix == nil {
			count++
		}
	}
	return count
}

// countFixes returns a text such as "3 fixes (autoname-missing: 2, resource-order: 1)".
func countFixes(fixed []doctor.Finding) string {
	total := words.Count(len(fixed), "fix")
	if len(fixed) == 0 {
		return total
	}
	counts := map[string]int{}
	var checks []string
	for _, f := range fixed {
		if counts[f.Check] == 0 {
			checks = append(checks, f.Check)
		}
		counts[f.Check]++
	}
	perCheck := make([]string, len(checks))
	for i, check := range checks {
		perCheck[i] = fmt.Sprintf("%s: %d", check, counts[check])
	}
	return total + " (" + strings.Join(perCheck, ", ") + ")"
}
