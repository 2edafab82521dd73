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
		batchHelp,
		dryRunHelp,
		liveWriteHelp,
	},
	examples: []string{
		"stack-doctor fix --write",
		"stack-doctor fix backup.json.gz -o state.json",
		"stack-doctor fix --stack dev --write --verify",
		"stack-doctor fix --all-stacks --project shop --format json",
	},
	exits: exits{
		ok:       "no error remains after the fixes, but for those that are ignored",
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
		Flags: slices.Concat(flags, outputFlags(), stackFlags(), batchFlags("repair"), liveWriteFlags(),
			evidenceFlags()),
		Action: action(readFixOptions, p.runFix),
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
	if write.allStacks && (c.IsSet("urn") || write.previewFile != "") {
		return fixOptions{}, errors.New("--urn and --preview are about one stack, so they do not go with --all-stacks")
	}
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
	plan := func(ctx context.Context, in *input) (*change, func(), error) { return w.planFix(ctx, in, opts) }
	if opts.isBatch() {
		b, err := w.planBatch(ctx, "repaired", plan)
		if err != nil {
			return err
		}
		return outcome(b.run(ctx), b.hasErrorsLeft())
	}
	in, err := w.loadInput(ctx)
	if err != nil {
		return err
	}
	ch, show, err := plan(ctx, in)
	if err != nil {
		return err
	}
	show()
	err = w.commit(ctx, ch)
	// Errors that remain have their own exit code, even if a dry run also has a refusal to report.
	if refusal, isRefusal := errors.AsType[dryRunRefusal](err); isRefusal && ch.errorsLeft > 0 {
		err = w.out.Flush()
		w.warn(refusal.Error())
	}
	return w.finish(outcome(err, ch.errorsLeft > 0))
}

func (w *writer) planFix(ctx context.Context, in *input, opts fixOptions) (ch *change, show func(), err error) {
	selector := edit.Selector{URNs: opts.filter.URNs}
	if err := selector.Unmatched(in.state); err != nil {
		return nil, nil, named(in.Name, err)
	}
	rules := w.evidence.Config.For(in.FullName(in.state))
	opts.filter.Ignores = rules.Ignores
	repaired, err := w.evidence.Fix(in.state, opts.filter, opts.includeReview)
	if err != nil {
		return nil, nil, named(in.Name, err)
	}
	result := commit.Edit{After: snapshot.Of(repaired.State), Findings: repaired.Remaining, Scanned: true}
	if ch, err = w.plan(ctx, in, result, repaired.Options.Evidence); err != nil {
		return nil, nil, err
	}
	left := &fleet.Result{}
	left.Findings, left.Ignored = rules.Apply(slices.Concat(ch.placement().Misplaced, ch.Findings))
	ch.fixed, ch.errorsLeft, ch.errorsIgnored = repaired.Fixed, fleet.Count(left.Findings).Errors, left.ExcusedErrors()
	counts := fleet.Summarise(left)
	left.Findings = slices.DeleteFunc(left.Findings, func(f doctor.Finding) bool { return f.Severity < doctor.Error })
	return ch, func() { w.showFix(ch, repaired, left, counts) }, nil
}

// showFix prints the change, and the errors that it leaves. counts are those of all findings that it leaves.
func (w *writer) showFix(ch *change, repaired fleet.Repaired, left *fleet.Result, counts fleet.Summary) {
	w.show(ch)
	target := w.opts.targetAfter(ch)
	w.out.Losses(repaired.Losses(), target)
	w.out.Findings(left.Findings, target)
	w.out.Blank()
	w.out.Paragraph("", countFixes(repaired.Fixed)+". What remains: "+report.Counts(counts)+".")
	if unfixable := countWithoutFix(left.Findings); unfixable > 0 {
		w.out.Linef(report.Yellow, "fix cannot repair %s. Follow the advice above.", words.Count(unfixable, "error"))
	}
	w.out.IgnoredErrors(left.Ignored)
	if counts.Warnings > 0 {
		w.out.Linef(report.Plain, "To see the warnings, run `%s`.", target.Line(suggest.Doctor("scan")))
	}
	if more := repaired.MoreWithReview(); more > 0 {
		w.out.Linef(report.Yellow, "--include-review adds %s, which `stack-doctor scan --verbose` describes.",
			words.Count(more, "more fix"))
	}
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
