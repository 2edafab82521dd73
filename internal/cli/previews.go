package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
)

func previewSource(tool pulumi.CLI, stack string) fleet.Source {
	return fleet.Source{
		Name: "the preview of stack " + stack, Stack: stack,
		Read: func(ctx context.Context) ([]byte, error) { return tool.Preview(ctx, stack) },
	}
}

// loadPreview reads a preview. tool only puts Pulumi's messages into words, if the preview failed.
func loadPreview(ctx context.Context, source fleet.Source, tool pulumi.CLI) (*preview.Preview, error) {
	data, readErr := source.Read(ctx)
	parsed, err := preview.Parse(data)
	// Pulumi puts the reason for a failure in its output, or else on standard error.
	if failed := (*preview.FailedError)(nil); errors.As(err, &failed) {
		what := fmt.Sprintf("%v, so its steps are not the whole plan", err)
		return nil, named(source.Name, tool.Failure(what, failed.Messages, source.Stack))
	}
	return parsed, named(source.Name, cmp.Or(readErr, err))
}

// A previewer previews a live stack for package commit.
type previewer struct {
	tool  pulumi.CLI
	stack string
}

func (p previewer) Check() error {
	here, named := store.Place{Project: p.tool.Project().Name}, store.PlaceOfName(p.stack)
	if here.OtherProject(named) {
		return fmt.Errorf("%w: the stack is of the project %s, and this directory has the program of %s",
			commit.ErrNoProgram, named.Project, here.Project)
	}
	return nil
}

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
