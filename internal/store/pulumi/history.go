package pulumi

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// A Summary is what a backend records of an update.
type Summary struct {
	Kind, Result string
	Environment  map[string]string
	// ResourceChanges counts the steps that succeeded, by operation. It leaves out those of default providers.
	ResourceChanges map[string]int
}

// InProgress reports whether the update has not ended, as far as the backend knows.
func (s Summary) InProgress() bool { return s.Result == "in-progress" }

// Refreshes reports whether the update read the objects first. Only a refresh of its own counts what that drops.
func (s Summary) Refreshes() bool {
	flag := s.Environment["pulumi.flag.refresh"]
	return s.Kind == "refresh" || flag != "" && flag != "false"
}

// A Version is an update of a stack in Pulumi Cloud, which keeps the state after each.
type Version struct {
	Summary
	Number    int `json:"version"`
	StartTime time.Time
}

// Versions returns the latest few updates of a stack, oldest first.
func (c CLI) Versions(ctx context.Context, stack string, most int) ([]Version, error) {
	args := []string{"stack", "history", "--json", "--page-size", strconv.Itoa(most), "--page", "1"}
	output, err := c.run(ctx, call{args: args, stack: stack})
	if err != nil {
		return nil, err
	}
	var versions []Version
	if err := json.Unmarshal(output, &versions); err != nil {
		return nil, fmt.Errorf("reading the stack's history: %w", err)
	}
	slices.SortStableFunc(versions, func(a, b Version) int { return a.Number - b.Number })
	return versions, nil
}

// ExportVersion returns the state of a stack in Pulumi Cloud after one of its updates.
func (c CLI) ExportVersion(ctx context.Context, stack string, number int) ([]byte, error) {
	return c.run(ctx, call{args: []string{"stack", "export", "--version", strconv.Itoa(number)}, stack: stack})
}
