package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
)

// loadEvidence reads the configuration, and the preview if one was given.
func (p *program) loadEvidence(ctx context.Context, opts inputOptions) (fleet.Evidence, error) {
	settings, err := config.Open(opts.configFile)
	if err != nil {
		return fleet.Evidence{}, err
	}
	if opts.previewFile == "" {
		return fleet.Evidence{Config: settings}, nil
	}
	plan, err := loadPreview(ctx, p.fileSource(opts.previewFile), p.pulumi(opts.cwd))
	// Pulumi's messages may quote secrets, and the state that could mask them has not been read.
	if errors.As(err, new(*pulumi.Failure)) {
		err = fmt.Errorf("%s: the preview failed, so it cannot be used. `stack-doctor explain` shows Pulumi's reason",
			opts.previewFile)
	}
	if err != nil {
		return fleet.Evidence{}, err
	}
	regenerated := func(s *snapshot.Snapshot) map[string][]string { return explain.Regenerated(plan, s) }
	return fleet.Evidence{Config: settings, Regenerated: regenerated}, nil
}

func previewSource(tool pulumi.CLI, stack string) fleet.Source {
	return fleet.Source{
		Name: "the preview of stack " + stack, Stack: stack,
		Read: func(ctx context.Context) ([]byte, error) { return tool.Preview(ctx, stack) },
	}
}

// loadPreview reads a preview that is the whole plan. tool only puts Pulumi's messages into words, if it failed.
func loadPreview(ctx context.Context, source fleet.Source, tool pulumi.CLI) (*preview.Preview, error) {
	data, readErr := source.Read(ctx)
	log, err := preview.Parse(data)
	if err != nil {
		return nil, named(source.Name, cmp.Or(readErr, err))
	}
	plan, err := log.For(nil)
	switch {
	case err != nil:
		return nil, named(source.Name, err)
	case plan.Failure != nil:
		const what = "the preview failed, so its steps are not the whole plan"
		return nil, named(source.Name, tool.Failure(what, strings.Join(plan.Failure.Messages, "\n"), source.Stack))
	case plan.Blocked:
		return plan, nil
	}
	return plan, named(source.Name, readErr)
}

// A previewer previews a live stack for package commit.
type previewer struct {
	tool  pulumi.CLI
	stack string
}

// Check implements commit.Previewer.
func (p previewer) Check() error {
	here, wanted := store.Place{Project: p.tool.Project().Name}, store.PlaceOfName(p.stack)
	if here.OtherProject(wanted) {
		return fmt.Errorf("%w: the stack is of the project %s, and this directory has the program of %s",
			commit.ErrNoProgram, wanted.Project, here.Project)
	}
	return nil
}

// Preview implements commit.Previewer.
func (p previewer) Preview(ctx context.Context) ([]commit.Step, error) {
	plan, err := loadPreview(ctx, previewSource(p.tool, p.stack), p.tool)
	if errors.Is(err, pulumi.ErrOtherProject) {
		return nil, fmt.Errorf("%w: %w", commit.ErrNoProgram, pulumi.ErrOtherProject)
	}
	if err != nil {
		return nil, err
	}
	var steps []commit.Step
	for _, step := range plan.Steps {
		if step.Destructive() || step.Action == preview.Create {
			object := cmp.Or(step.New, step.Old).IsManaged()
			steps = append(steps, commit.Step{URN: step.URN, Action: string(step.Action), Object: object})
		}
	}
	return steps, nil
}
