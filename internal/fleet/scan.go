package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A Result is the outcome for one source. It does not keep the state in memory.
type Result struct {
	Source
	StackName, Project string
	// LiveName is what --stack takes for the stack that the state came from.
	LiveName   string
	Resources  int
	Checkpoint bool // or compressed: it cannot be rewritten in place
	// ImportObstacle says why Pulumi would not import the file as it is, if it would not.
	ImportObstacle string
	Findings       []doctor.Finding
	Ignored        int
	Err            error // why the state could not be read
	Skipped        bool  // it is an optional source, and no state

	objects []object
}

// A Scanner scans states.
type Scanner struct {
	Evidence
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
	results := sc.scanSideBySide(ctx, sources)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	reportSharedObjects(results)
	for _, result := range results {
		result.Findings, result.Ignored = sc.Config.Apply(result.Findings)
		slices.SortStableFunc(result.Findings, mostSevereFirst)
	}
	return results, nil
}

func mostSevereFirst(a, b doctor.Finding) int { return cmp.Compare(b.Severity, a.Severity) }

// memoryBudget bounds the bytes of the files that are in work at once. A larger file is scanned alone.
const memoryBudget = 128 << 20

// scanSideBySide scans as many sources at once as fit into the memory budget. Each takes at least one processor's
// share of that, which also bounds the number of goroutines. If ctx ends, some results are nil.
func (sc Scanner) scanSideBySide(ctx context.Context, sources []Source) []*Result {
	results := make([]*Result, len(sources))
	inFleet := len(sources) > 1
	memory := semaphore.NewWeighted(memoryBudget)
	share := int64(memoryBudget / runtime.GOMAXPROCS(0))
	if inFleet {
		// Small states make much garbage on a small heap. This is never touched, so it only makes collections rarer.
		defer runtime.KeepAlive(make([]byte, 32<<20))
	}
	var running sync.WaitGroup
	var progress sync.Mutex
	done := 0
	for i, source := range sources {
		weight := min(max(source.expectedSize(), share), memoryBudget)
		if err := memory.Acquire(ctx, weight); err != nil {
			break
		}
		running.Go(func() {
			defer memory.Release(weight)
			results[i] = sc.scanOne(ctx, source, inFleet)
			if weight > share && inFleet {
				runtime.GC() // or the next large state is read while this one still takes memory
			}
			progress.Lock()
			defer progress.Unlock()
			done++
			sc.reportProgress(done, len(sources))
		})
	}
	running.Wait()
	return results
}

// expectedSize estimates the bytes of the state once it is decompressed.
func (source Source) expectedSize() int64 {
	const typicalCompression = 20
	if strings.HasSuffix(source.Path, ".json") {
		return source.Size
	}
	return source.Size * typicalCompression
}

func (sc Scanner) scanOne(ctx context.Context, source Source, inFleet bool) *Result {
	locks := lockFindings(source.Stored, time.Now())
	result := &Result{Source: source, Findings: locks}
	s, err := source.load(ctx)
	if err != nil {
		result.LiveName = cmp.Or(source.Stack, source.Stored.DIYName())
		result.Err = err
		result.Skipped = source.Optional && errors.Is(err, snapshot.ErrNotState)
		return result
	}
	placement := source.Locate(s)
	// A string that points into the state would keep all of it in memory.
	result.StackName, result.Project = strings.Clone(s.Stack), strings.Clone(s.Project)
	result.LiveName = strings.Clone(placement.LiveName)
	result.Resources = len(s.Resources)
	result.Checkpoint = !s.Rewritable() || source.IsBackendFile()
	if source.Stack == "" && len(s.Resources) > 0 {
		result.ImportObstacle = s.ImportObstacle()
	}
	result.Findings = sc.findingsAt(placement, s)
	if inFleet {
		detach(result.Findings)
		result.objects = objectsOf(s)
	}
	result.Findings = append(result.Findings, locks...)
	allowForRunningUpdate(result.Findings)
	return result
}

// findingsAt returns the findings of a state, and of the place where it is stored.
func (sc Scanner) findingsAt(placement Placement, s *snapshot.Snapshot) []doctor.Finding {
	return slices.Concat(sc.Findings(s), placement.Misplaced, placement.foreignKey)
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

// NoteUnusedIgnores adds a note to the first state for each ignore that has matched nothing.
func NoteUnusedIgnores(results []*Result, c *config.Config) {
	first := slices.IndexFunc(results, func(r *Result) bool { return r.Err == nil })
	if first < 0 {
		return
	}
	var notes []doctor.Finding
	for _, ignore := range c.Unused() {
		notes = append(notes, config.NewFinding(checkid.IgnoreUnused,
			fmt.Sprintf("%s, line %d: the ignore of %s matches no finding", c.Path, ignore.Line, ignore.Check)))
	}
	notes, ignored := c.Apply(notes)
	results[first].Findings = append(results[first].Findings, notes...)
	results[first].Ignored += ignored
}
