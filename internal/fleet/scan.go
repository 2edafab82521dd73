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

	"golang.org/x/sync/semaphore"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A Source is where one state is read from.
type Source struct {
	Name string // as reports show it
	// Path is set for a file, and Stack for a live stack. Standard input has neither.
	Path, Stack string
	// Place is what the name of a live stack says of it.
	Place store.Place
	Size  int64
	Read  func(context.Context) ([]byte, error)
	// Optional marks a file that was only found in a folder, and is skipped if it is some other JSON.
	Optional bool
	// Extra are findings about the state's surroundings.
	Extra []doctor.Finding
}

// A Result is the outcome for one source. It does not keep the state in memory.
type Result struct {
	Source
	StackName, Project string
	// LiveName is what --stack takes for the stack that the state came from.
	LiveName   string
	Resources  int
	Checkpoint bool // or compressed: it cannot be rewritten in place
	Findings   []doctor.Finding
	Ignored    int
	Err        error
	Skipped    bool // Err says why

	objects []object
}

// A Scanner scans states.
type Scanner struct {
	Config *config.Config
	// Options returns the evidence for one state.
	Options func(*snapshot.Snapshot) doctor.Options
	// Progress, if set, is told after each state how many are done.
	Progress func(done, total int)
}

// memoryBudget bounds the bytes of the files that are in work at once. A larger file is scanned alone.
const memoryBudget = 128 << 20

// Scan scans the sources side by side. The results are in the order of the sources.
func (sc Scanner) Scan(ctx context.Context, sources []Source) ([]*Result, error) {
	results := make([]*Result, len(sources))
	memory := semaphore.NewWeighted(memoryBudget)
	share := int64(memoryBudget / runtime.GOMAXPROCS(0))
	if len(sources) > 1 {
		// Small states make much garbage on a small heap. This is never touched, so it only makes collections rarer.
		defer runtime.KeepAlive(make([]byte, 32<<20))
	}
	var running sync.WaitGroup
	var progress sync.Mutex
	done := 0
	for i, source := range sources {
		size := source.Size
		if !strings.HasSuffix(source.Path, ".json") {
			const typicalCompression = 20
			size *= typicalCompression
		}
		weight := min(max(size, share), memoryBudget)
		if memory.Acquire(ctx, weight) != nil {
			break
		}
		running.Go(func() {
			defer memory.Release(weight)
			results[i] = sc.scanOne(ctx, source, len(sources) > 1)
			if weight > share && len(sources) > 1 {
				runtime.GC() // or the next large state is read while this one still takes memory
			}
			progress.Lock()
			defer progress.Unlock()
			if done++; sc.Progress != nil {
				sc.Progress(done, len(sources))
			}
		})
	}
	running.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	reportSharedObjects(results)
	for _, result := range results {
		result.Findings, result.Ignored = sc.Config.Apply(result.Findings)
		slices.SortStableFunc(result.Findings, func(a, b doctor.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	}
	return results, nil
}

func (sc Scanner) scanOne(ctx context.Context, source Source, inFleet bool) *Result {
	result := &Result{Source: source, Findings: source.Extra}
	data, err := source.Read(ctx)
	var s *snapshot.Snapshot
	if err == nil {
		s, err = snapshot.Parse(data)
	}
	if err != nil {
		result.LiveName = cmp.Or(source.Stack, store.PlaceOfFile(source.Path).DIYName())
		result.Err, result.Skipped = err, source.Optional && errors.Is(err, snapshot.ErrNotState)
		return result
	}
	result.StackName, result.Project = strings.Clone(s.Stack), strings.Clone(s.Project)
	result.Resources, result.Checkpoint = len(s.Resources), !s.Rewritable()
	result.LiveName = strings.Clone(source.LiveName(s))
	findings := append(guard.Scan(s, sc.Options(s)), source.Misplaced(s)...)
	if inFleet {
		detach(findings)
		for _, r := range s.Resources {
			if global := identity.Global(r, s.Provider(r.Provider)); global != "" {
				result.objects = append(result.objects, newObject(s, r, global))
			}
		}
	}
	findings = append(findings, source.Extra...)
	result.Findings = findings
	return result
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
	results[first].Findings, results[first].Ignored = append(results[first].Findings, notes...), results[first].Ignored+ignored
}
