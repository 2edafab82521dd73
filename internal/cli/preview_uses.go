package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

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
	settings, err := config.Open(opts.configFile, opts.cwd)
	if err != nil {
		return fleet.Evidence{}, err
	}
	if opts.noIgnores {
		settings.DropIgnores()
	}
	if opts.previewFile == "" {
		return fleet.Evidence{Config: settings}, nil
	}
	source := p.fileSource(opts.previewFile)
	log, err := parseSource(ctx, source, preview.Parse)
	if err != nil {
		return fleet.Evidence{}, err
	}
	// Pulumi's messages may quote secrets, and the state that could mask them has not been read.
	if !slices.ContainsFunc(log, func(run *preview.Preview) bool { return run.Failure == nil }) {
		return fleet.Evidence{}, fmt.Errorf(
			"%s: the preview failed, so it cannot be used. `stack-doctor explain` shows Pulumi's reason", source.Name)
	}
	if !slices.ContainsFunc(log, func(run *preview.Preview) bool { return run.Form.HasValues() }) {
		p.warn(source.Name + " shows no values, so it proves nothing about a name. " +
			"The output of `pulumi preview --json` or `pulumi preview --diff` does")
	}
	regenerated := func(s *snapshot.Snapshot) map[string][]string { return explain.Regenerated(log, s) }
	return fleet.Evidence{Config: settings, Regenerated: regenerated}, nil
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
	plan, err := runPlan(ctx, p.tool, p.stack)
	if err == nil {
		err = plan.whole()
	}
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
