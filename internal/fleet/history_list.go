package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// StoredHistory lists the updates of a stack in a DIY backend's directory.
func StoredHistory(stack store.Stored) *History {
	h := &History{Stack: suggest.Stack{Name: stack.DIYName(), Backend: stack.Root}, place: stack.Place, files: stack}
	for _, checkpoint := range stack.History() {
		u := &Update{Source: File(checkpoint.Path), Time: checkpoint.Time}
		u.Summary, u.started = readSummary(checkpoint)
		h.Updates = append(h.Updates, u)
	}
	// An import or a state command changes the state without an entry in the history.
	current := &Update{Source: File(stack.Checkpoint()), Summary: pulumi.Summary{Kind: currentKind}}
	current.Time, current.Unfinished = store.ModifiedAt(current.Path), len(stack.Locks()) > 0
	if current.Path == "" {
		missing := errors.New("it is missing.\nFor the way back, run:\n    " + h.Stack.Recover())
		current.Source = unreadable(stack.PlainCheckpoint(), missing)
	}
	h.Updates = append(h.Updates, current)
	return h
}

// readSummary passes over a summary that is missing or broken: the checkpoint alone still shows the damage.
func readSummary(checkpoint store.Copy) (_ pulumi.Summary, started time.Time) {
	for _, path := range checkpoint.Summaries() {
		data, _ := safefile.Read(path)
		text, _ := jsonscan.Decode(data)
		var summary struct {
			pulumi.Summary
			StartTime int64
		}
		if json.Unmarshal(jsonscan.Bytes(text), &summary) == nil {
			return summary.Summary, time.Unix(summary.StartTime, 0)
		}
	}
	return pulumi.Summary{Kind: "unknown"}, time.Time{}
}

// LiveHistory lists the updates of a stack in the backend that pulumi is logged in to. Of Pulumi Cloud, where each
// takes an export, it lists the latest few.
func LiveHistory(ctx context.Context, tool pulumi.CLI, name string, most int) (*History, error) {
	backend, err := store.BackendOf(ctx, tool)
	if err != nil {
		return nil, err
	}
	stack, current := suggest.Stack{Name: name, Dir: tool.Dir}, Stack(tool, name)
	switch files := backend.Stack(current.Place); {
	case files.HasFiles():
		h := StoredHistory(files)
		h.Stack = stack
		return h, nil
	case files.InReach() && files.Project == "":
		return nil, fmt.Errorf("the project of the stack %s is not known. %s", name, pulumi.ProjectHint)
	case files.InReach():
		return nil, fmt.Errorf("the backend has no stack %s; check the name with `pulumi stack ls --all`", files.Place)
	case !backend.IsCloud():
		return nil, fmt.Errorf("pulumi cannot export the earlier states of a backend at %s://. "+
			"Copy the backend's .pulumi folder into a directory, and run `stack-doctor history DIR --stack NAME`",
			backend.Scheme)
	}
	return cloudHistory(ctx, tool, stack, most)
}

func cloudHistory(ctx context.Context, tool pulumi.CLI, stack suggest.Stack, most int) (*History, error) {
	versions, err := tool.Versions(ctx, stack.Name, most)
	if err != nil {
		return nil, err
	}
	tool.Progress = nil // the exports run under one count
	current := &Update{Source: Stack(tool, stack.Name), Summary: pulumi.Summary{Kind: currentKind}}
	h := &History{Stack: stack, place: current.Place}
	for _, version := range versions {
		current.Time, current.Unfinished = version.StartTime, version.InProgress()
		if version.InProgress() {
			continue
		}
		source := Source{Name: fmt.Sprint("version ", version.Number)}
		source.Read = func(ctx context.Context) ([]byte, error) {
			return tool.ExportVersion(ctx, stack.Name, version.Number)
		}
		h.Updates = append(h.Updates, &Update{
			Source: source, Summary: version.Summary, Number: version.Number,
			Time: version.StartTime, started: version.StartTime,
		})
	}
	if len(versions) == most {
		h.Unread = max(versions[0].Number-1, 0)
	}
	h.Updates = append(h.Updates, current)
	return h, nil
}
