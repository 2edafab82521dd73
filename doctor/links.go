package doctor

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var resourceOrder = Check{
	ID: checkid.ResourceOrder, Severity: Error, Refused: true,
	Summary: "a resource comes before one that it needs",
	Meaning: "A resource's parent, provider and dependencies must all stand earlier in the list.",
	Effect:  refusedEffect,
	Advice:  "Sort the list with `stack-doctor fix`. It moves few entries and changes none.",
	run:     reportOrder,
}

var dependencyMissing = Check{
	ID: checkid.DependencyMissing, Severity: Error, Refused: true,
	Summary: "a resource depends on one that is not in the state",
	Meaning: "`dependencies`, `propertyDependencies`, `deletedWith` or `replaceWith` names a URN that no entry has.",
	Effect:  refusedEffect,
	Advice: "If the program no longer has the absent resource, the link is a leftover: drop it with " +
		"`stack-doctor fix`. If the program still has it, the next update creates it a second time, and may replace " +
		"whatever takes an input from it. In that case, bring it back from an older state before you update.",
	run: reportMissingDependencies,
}

var dependencyCycle = Check{
	ID: checkid.DependencyCycle, Severity: Error, Refused: true,
	Summary: "resources depend on each other in a circle",
	Meaning: "No order of the list puts each of them after the others. One of the links is left over from an earlier program.",
	Effect:  refusedEffect,
	Advice:  "Check that the program no longer has the link named, then drop it with `stack-doctor fix --include-review`. The next update records the links anew.",
	run:     reportCycles,
}

func reportOrder(p *pass) {
	order := p.Order()
	fix := newFix(safe, "sort the resources so that each follows what it needs", snapshot.Sort())
	for _, r := range p.Resources {
		for link := range order.Misplaced(r) {
			p.report(atLink(r, link), Finding{
				Message: fmt.Sprintf("%s names %s, which only comes at line %d", link.Path(), link.URN, p.Line(link.Target.Entry.Offset)),
				Fix:     fix,
			})
			break
		}
	}
}

func reportMissingDependencies(p *pass) {
	census := sync.OnceValue(p.takeCensus)
	for _, r := range p.Resources {
		for i := range r.Links {
			link := &r.Links[i]
			if !link.Kind.Droppable() || link.Target != nil {
				continue
			}
			f := Finding{
				Cause:   string(link.URN) + " is not in the state, but resources depend on it",
				Message: fmt.Sprintf("%s names %s, which is not in the state%s", link.Path(), link.URN, droppingChanges(link)),
				Fix:     newFix(!p.unreadableURN(), "drop the link", snapshot.Unset(r, link.Path())),
			}
			switch parent := p.lostParents()[link.URN]; {
			case parent != nil && parent.fix != nil:
				f.Fix = newFix(parent.fix.Safe, "keep the link: putting back the lost parent mends it (parent-missing)")
				f.Advice, f.Choices = cmp.Or(parent.advice, parentMissing.Advice), parent.choices
			case p.unreadableURN():
				f.Advice = unreadableURNAdvice
			case p.restorable(link.URN) && census().natureOf(link.URN) != component:
				// The SDKs mostly record dependencies on custom resources, so the link is itself a sign of one.
				f.Choices = []Choice{restoreChoice(link.URN)}
			default:
				f.Advice = "Drop the link with `stack-doctor fix`."
			}
			p.report(atLink(r, link), f)
		}
	}
}

const unreadableURNAdvice = "An entry's own URN cannot be read, and it may be the one that is meant. Correct that first."

// droppingChanges says what a link does beyond ordering, as the end of a sentence.
func droppingChanges(link *snapshot.Link) string {
	switch link.Kind {
	case snapshot.DeletedWithLink:
		return "; without the link, deleting this resource calls its provider's delete, where it would have gone with the other"
	case snapshot.ReplaceWithLink:
		return "; without the link, this resource is no longer replaced, and its old object deleted, along with the other"
	default:
		return ""
	}
}

func reportCycles(p *pass) {
	for _, cycle := range p.Order().Cycles {
		first := cycle.Cut[0]
		f := Finding{Message: "the cycle is " + describeLoop(cycle.Loop)}
		if cycle.Breakable() {
			edits, links := []snapshot.Edit{snapshot.Sort()}, []string(nil)
			for _, cut := range cycle.Cut {
				edits = append(edits, snapshot.Unset(cut.Resource, cut.Link.Path()))
				links = append(links, fmt.Sprintf("%s of %s (to %s)", cut.Link.Path(), cut.Resource.Parts.Name, cut.Link.URN.Name()))
			}
			f.Message += "; the link to drop is " + words.Some(links, 3) + droppingChanges(first.Link)
			f.Fix = newFix(review, "drop "+words.Some(links, 3), edits...)
		} else {
			f.Message += "; it runs through parents or providers, which cannot just be dropped"
			f.Advice = "Decide which parent or provider is wrong, and set the right one with `stack-doctor edit reparent` or `edit provider`."
			f.Choices = []Choice{{"give it another parent", []string{"edit", "reparent", "--urn", string(first.Resource.URN), "--to", "PARENT-URN"}}}
		}
		p.report(atLink(first.Resource, first.Link), f)
	}
}

func describeLoop(loop []*snapshot.Resource) string {
	const most = 10
	var names []string
	for _, r := range loop[:min(len(loop), most)] {
		names = append(names, r.Parts.Name)
	}
	if len(loop) > most {
		names = append(names, fmt.Sprintf("(%d more)", len(loop)-most))
	}
	return strings.Join(append(names, loop[0].URN.Name()), " -> ")
}

// needsAny reports whether a link of r, or of anything that r needs, passes the test.
// Entries before the index floor are not looked into.
func needsAny(r *snapshot.Resource, floor int, test func(*snapshot.Resource, *snapshot.Link) bool) bool {
	seen := map[*snapshot.Resource]bool{r: true}
	for queue := []*snapshot.Resource{r}; len(queue) > 0; queue = queue[1:] {
		for i := range queue[0].Links {
			link := &queue[0].Links[i]
			if !link.Kind.Verified() {
				continue
			}
			if test(queue[0], link) {
				return true
			}
			if next := link.Target; next != nil && next.Index >= floor && !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return false
}

// needsOwnURN reports whether r leans on another entry with its URN, and so would be in a cycle without it.
func (e *evidence) needsOwnURN(r *snapshot.Resource) bool {
	floor := 0
	if e.Order().Right() { // then nothing before the first entry can link to it
		floor = r.First().Index
	}
	return needsAny(r, floor, func(_ *snapshot.Resource, link *snapshot.Link) bool { return link.URN == r.URN })
}
