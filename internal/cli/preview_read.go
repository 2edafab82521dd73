package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
)

// A plan is a preview as it was read.
type plan struct {
	*preview.Preview
	name, path string // of its source; only a file has a path
	// failure is not nil if the run failed. It has the messages of Preview.Failure, masked.
	failure *pulumi.Failure
}

// whole returns an error unless the plan has every step.
func (p plan) whole() error {
	switch {
	case p.failure != nil:
		return named(p.name, p.failure)
	case p.CutShort:
		return named(p.name, errors.New("the preview stops at a protected resource, so it is not the whole plan"))
	}
	return nil
}

// readPlan reads the run of a state's stack from a file or a pipe. state may be nil.
func readPlan(ctx context.Context, source fleet.Source, state *snapshot.Snapshot, tool pulumi.CLI) (plan, error) {
	log, err := parseSource(ctx, source, preview.Parse)
	if err != nil {
		return plan{}, err
	}
	run, err := log.For(state)
	if err != nil {
		return plan{}, named(source.Name, err)
	}
	return newPlan(run, source, tool), nil
}

// newPlan has tool put the messages of a failed run into words.
func newPlan(run *preview.Preview, source fleet.Source, tool pulumi.CLI) plan {
	p := plan{Preview: run, name: source.Name, path: source.Path}
	if run.Failure != nil {
		tool.Mask = tool.Mask.With(explain.EntriesOf(run))
		const what = "the preview failed, so its steps are not the whole plan"
		p.failure = tool.Failure(what, strings.Join(run.Failure.Messages, "\n"), cmp.Or(source.Stack, run.Stack))
	}
	return p
}

func previewOnce(ctx context.Context, tool pulumi.CLI, stack string, flags []string) (plan, error) {
	source := fleet.Source{Name: "the preview of stack " + stack, Stack: stack}
	data, runErr := tool.Preview(ctx, stack, flags...)
	exit, exited := errors.AsType[*pulumi.Failure](runErr)
	log, err := preview.Parse(data)
	if err != nil || runErr != nil && !exited {
		return plan{}, named(source.Name, cmp.Or(runErr, err))
	}
	run, err := log.For(nil)
	if err != nil {
		return plan{}, named(source.Name, err)
	}
	run.Exited(runErr == nil)
	p := newPlan(run, source, tool)
	if run.Failure != nil && run.Failure.Messages == nil { // the reason is on standard error
		p.failure = exit
	}
	return p, nil
}

// runPlan previews a live stack, with more flags for Pulumi.
func runPlan(ctx context.Context, tool pulumi.CLI, stack string, flags ...string) (plan, error) {
	first, err := previewOnce(ctx, tool, stack, flags)
	if err != nil || first.failure != nil || !first.CutShort && !explain.MaySkipDeletes(first.Preview) {
		return first, err
	}
	// A preview changes nothing, so it can safely look past the protection. Older CLIs lack the flag.
	second, err := previewOnce(ctx, tool, stack, slices.Concat(flags, []string{"--ignore-protect"}))
	if err != nil || second.failure != nil {
		return first, ctx.Err()
	}
	second.Blocked = true
	return second, nil
}

// checkPulumiFlags refuses the flags of `pulumi preview` that would make it differ from the export, or unreadable.
func checkPulumiFlags(flags []string) error {
	for _, flag := range flags {
		name, _, _ := strings.Cut(flag, "=")
		if !strings.HasPrefix(name, "--") && len(name) > 2 { // a short flag may have its value attached
			name = name[:2]
		}
		switch name {
		case "--stack", "-s", "--cwd", "-C":
			return fmt.Errorf("%s after -- would only reach the preview; put --stack and --cwd before the --", name)
		case "--diff", "--output", "--help", "-h":
			return fmt.Errorf("%s cannot go to pulumi preview, because explain reads its JSON", name)
		}
	}
	return nil
}
