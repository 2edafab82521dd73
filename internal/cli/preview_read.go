package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
)

// A plan is a preview as it was read.
type plan struct {
	*preview.Preview
	source fleet.Source
	// tool puts the messages of a failed run into words.
	tool pulumi.CLI
}

// failed names the run that failed.
func (p plan) failed() string {
	if p.Failure == nil || p.Failure.Of == "" {
		return "Pulumi"
	}
	return "the " + p.Failure.Of
}

// failure returns the error of a failed run, with some of its messages, masked.
func (p plan) failure(messages []preview.Message) *pulumi.Failure {
	what := p.failed() + " failed"
	if p.Form != preview.Bare && p.Failure.Of != "" {
		what += ", so its steps are not the whole plan"
	}
	p.tool.Mask = p.tool.Mask.With(explain.EntriesOf(p.Preview))
	return p.tool.Failure(what, preview.TextOf(messages), cmp.Or(p.source.Stack, p.Stack))
}

// whole returns an error unless the plan has every step.
func (p plan) whole() error {
	switch {
	case p.Failure != nil:
		return named(p.source.Name, p.failure(p.Failure.Messages))
	case p.CutShort:
		const stops = "the preview stops at a protected resource, so it is not the whole plan"
		return named(p.source.Name, errors.New(stops))
	}
	return nil
}

// A logReader reads the runs, or else bare messages, from a file or a pipe.
type logReader func() (fleet.Source, preview.Log, error)

// openLog begins on a regular file at once, so that a state can be read meanwhile. A pipe waits for its turn.
func (p *program) openLog(ctx context.Context, path string) logReader {
	open := sync.OnceValue(func() fleet.Source { return p.fileSource(path) })
	parse := sync.OnceValues(func() (preview.Log, error) { return parseSource(ctx, open(), preview.ParseWithMessages) })
	if isRegularFile(path) {
		open()
		go func() { _, _ = parse() }() // the next call gets the result
	}
	return func() (fleet.Source, preview.Log, error) {
		log, err := parse()
		return open(), log, err
	}
}

func previewOnce(ctx context.Context, tool pulumi.CLI, stack string, flags []string) (plan, error) {
	source := fleet.Source{Name: "the preview of stack " + stack, Stack: stack}
	data, runErr := tool.Preview(ctx, stack, flags...)
	standardError := ""
	if exit, exited := errors.AsType[*pulumi.Failure](runErr); exited {
		standardError = cmp.Or(strings.TrimSpace(exit.Messages()), exit.Error())
	} else if runErr != nil {
		return plan{}, named(source.Name, runErr)
	}
	log, err := preview.Parse(data)
	if log == nil && standardError != "" {
		return plan{preview.FailedToStart(standardError), source, tool}, nil
	}
	if err != nil {
		return plan{}, named(source.Name, err)
	}
	run, err := log.For(nil)
	if err != nil {
		return plan{}, named(source.Name, err)
	}
	run.Exited(runErr == nil, standardError)
	return plan{run, source, tool}, nil
}

// runPlan previews a live stack, with more flags for Pulumi.
func runPlan(ctx context.Context, tool pulumi.CLI, stack string, flags ...string) (plan, error) {
	first, err := previewOnce(ctx, tool, stack, flags)
	if err != nil || first.Failure != nil || !first.CutShort && !explain.MaySkipDeletes(first.Preview) {
		return first, err
	}
	// A preview changes nothing, so it can safely look past the protection. Older CLIs lack the flag.
	second, err := previewOnce(ctx, tool, stack, slices.Concat(flags, []string{"--ignore-protect"}))
	if err != nil || second.Failure != nil {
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
