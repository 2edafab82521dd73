package fleet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/state"
)

// A Result is the outcome for one source. It does not keep the state in memory.
type Result struct {
	Source
	StackName, Project string
	// FullName is that by which the configuration and a baseline know the stack.
	FullName string
	// LiveName is what --stack takes for the stack that the state came from.
	LiveName   string
	Resources  int
	Checkpoint bool // or compressed: it cannot be rewritten in place
	Redacted   bool
	// ImportObstacle says why Pulumi would not import the file as it is, if it would not.
	ImportObstacle string
	Findings       []doctor.Finding
	// Ignored are the findings that the configuration hides, and Known those that a baseline has.
	Ignored []config.Ignored
	Known   []doctor.Finding
	Err     error // why the state could not be read
	Skipped bool  // it is an optional source, and no state

	omitted Summary
	objects []object
}

// A Scanner scans states.
type Scanner struct {
	Evidence
	// KeepAll lifts the limit MostAlike. A baseline has to be compared with every finding.
	KeepAll bool
	// Progress, if set, is told after each state how many are done.
	Progress func(done, total int)
}

func (sc Scanner) reportProgress(done, total int) {
	if sc.Progress != nil {
		sc.Progress(done, total)
	}
}

// Scan scans the sources, compares them with each other, and applies the configuration. The results are in the order
// of the sources, and the findings of each have the most severe first.
func (sc Scanner) Scan(ctx context.Context, sources []Source) ([]*Result, error) {
	scanOne := func(source Source) *Result { return sc.scanOne(ctx, source, len(sources) > 1) }
	results, err := Each(ctx, sources, sc.Progress, scanOne)
	if err != nil {
		return nil, err
	}
	results = slices.DeleteFunc(results, func(r *Result) bool { return errors.Is(r.Err, ErrOtherProject) })
	reportSharedObjects(results)
	for _, result := range results {
		result.Findings, result.Ignored = sc.Config.For(result.FullName).Apply(result.Findings)
		slices.SortStableFunc(result.Findings, mostSevereFirst)
	}
	return results, nil
}

func mostSevereFirst(a, b doctor.Finding) int { return cmp.Compare(b.Severity, a.Severity) }

func (sc Scanner) scanOne(ctx context.Context, source Source, inFleet bool) *Result {
	locks := lockFindings(source.Stored, time.Now())
	result := &Result{Source: source, FullName: source.FullName(nil), Findings: locks}
	s, err := source.Load(ctx)
	if err != nil {
		result.LiveName = cmp.Or(source.Stack, source.Stored.DIYName())
		result.Err = err
		result.Skipped = source.isOtherJSON(err)
		return result
	}
	placement := source.Locate(s)
	// A string that points into the state would keep all of it in memory.
	result.StackName, result.Project = strings.Clone(s.Stack), strings.Clone(s.Project)
	result.LiveName = strings.Clone(placement.LiveName)
	result.FullName, result.Resources = source.FullName(s), len(s.Resources)
	result.Checkpoint = !s.Rewritable() || source.IsBackendFile()
	result.Redacted = s.Redacted
	if source.Stack == "" && len(s.Resources) > 0 && !s.Redacted {
		result.ImportObstacle = s.ImportObstacle()
	}
	o := &omitter{rules: sc.Config.For(result.FullName), seen: map[findingKind]int{}}
	result.Findings = sc.findingsAt(placement, s, func(f doctor.Finding) bool { return sc.KeepAll || o.keeps(f) })
	result.omitted = o.omitted
	if inFleet {
		detach(result.Findings)
		result.objects = objectsOf(s)
	}
	result.Findings = append(result.Findings, locks...)
	allowForRunningUpdate(result.Findings)
	return result
}

// findingsAt returns the findings of a state that keep takes, and those of the place where it is stored.
func (sc Scanner) findingsAt(at Placement, s *snapshot.Snapshot, keep func(doctor.Finding) bool) []doctor.Finding {
	findings := doctor.ScanFunc((*state.State)(s.Handle()), sc.Options(s), keep)
	return append(findings, slices.Concat(at.Misplaced, at.foreignKey)...)
}

// detach frees findings from their state: their strings and edits point into its bytes.
func detach(findings []doctor.Finding) {
	for i := range findings {
		f := &findings[i]
		f.URN, f.Path = strings.Clone(f.URN), strings.Clone(f.Path)
		if f.Fix != nil {
			f.Fix = &doctor.Fix{Description: f.Fix.Description, Safe: f.Fix.Safe}
		}
		for _, choice := range f.Choices {
			cloneEach(choice.Args)
		}
		for _, step := range suggest.StepsOf(f) {
			cloneEach(step.Args)
		}
	}
}

func cloneEach(texts []string) {
	for i, text := range texts {
		texts[i] = strings.Clone(text)
	}
}

// NoteUnusedIgnores adds a note to the first state for each ignore that has expired, or matched nothing.
func NoteUnusedIgnores(results []*Result, c *config.Config) {
	first := slices.IndexFunc(results, func(r *Result) bool { return r.Err == nil })
	if first < 0 {
		return
	}
	notes, ignored := c.For(results[first].FullName).Apply(c.Unused())
	results[first].Findings = append(results[first].Findings, notes...)
	results[first].Ignored = append(results[first].Ignored, ignored...)
}
