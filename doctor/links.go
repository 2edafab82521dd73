package doctor

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var resourceOrder = Check{
	ID: checkid.ResourceOrder, Severity: Error, Refused: true,
	Summary: "a resource comes before one that it needs",
	Meaning: "A resource's parent, provider and dependencies must all come before it in the state's list of " +
		"resources.",
	Effect: refusedEffect,
	Advice: "Sort the list with `stack-doctor fix`. That moves only a few entries, " +
		"and does not change their contents.",
	run: reportOrder,
}

var dependencyMissing = Check{
	ID: checkid.DependencyMissing, Severity: Error, Refused: true,
	Summary: "a resource depends on one that is not in the state",
	Meaning: "`dependencies`, `propertyDependencies`, `deletedWith` or `replaceWith` names a URN that no entry has.",
	Effect:  refusedEffect,
	Advice: "If the program no longer has the missing resource, the link is a leftover: " +
		"drop it with `stack-doctor fix`. If the program still has it, the next update creates it a second time, " +
		"and may replace whatever takes an input from it. " +
		"In that case, bring it back from an older state before you update.",
	run: reportMissingDependencies,
}

var dependencyCycle = Check{
	ID: checkid.DependencyCycle, Severity: Error, Refused: true,
	Summary: "resources depend on each other in a cycle",
	Meaning: "Each resource must come after those that it depends on, which is impossible in a cycle. " +
		"One of the links is left over from an earlier version of the program.",
	Effect: refusedEffect,
	Advice: "Check that the program no longer has the link that the finding names. " +
		"Then drop it with `stack-doctor fix --include-review`. The next update records the program's current links.",
	run: reportCycles,
}

func reportOrder(p *pass) {
	order := p.Order()
	fix := newFix(safe, "sort the resources so that each follows what it needs", snapshot.Sort())
	for _, r := range p.Resources {
		for link := range order.Misplaced(r) {
			p.report(atLink(r, link), Finding{
				Message: fmt.Sprintf("%s names %s, which comes later, at %s",
					link.Path(), link.URN, p.Position(link.Target.Entry.Offset)),
				Fix: fix,
			})
			break
		}
	}
}

func reportMissingDependencies(p *pass) {
	survey := sync.OnceValue(func() *nature.Survey { return nature.NewSurvey(p.All) })
	missing := map[snapshot.URN]bool{}
	for _, r := range p.Resources {
		for i := range r.Links {
			if link := &r.Links[i]; link.Kind.Droppable() && link.Target == nil {
				missing[link.URN] = true
				p.reportMissingDependency(r, link, survey)
			}
		}
	}
	if len(missing) > 1 {
		p.shareOneCause()
	}
}

func (p *pass) reportMissingDependency(r *snapshot.Resource, link *snapshot.Link, survey func() *nature.Survey) {
	f := Finding{
		Cause:   string(link.URN) + " is not in the state, but resources depend on it",
		Message: fmt.Sprintf("%s names %s, which is not in the state%s", link.Path(), link.URN, droppingNote(link)),
		Fix:     newFix(!p.hasUnreadableURN(), "drop the link", snapshot.Unset(r, link.Path())),
	}
	switch parent := p.lostParents()[link.URN]; {
	case parent != nil && parent.fix != nil:
		f.Fix = newFix(parent.fix.Safe, "keep the link, which works again when the missing parent is back")
		f.Advice = cmp.Or(parent.advice, parentMissing.Advice)
		f.Choices = parent.choices
	case p.hasUnreadableURN():
		f.Advice = unreadableURNAdvice
	case p.isRestorable(link.URN) && survey().Of(link.URN) != nature.Component:
		// The SDKs mostly record dependencies on custom resources, so the link is itself a sign of one.
		f.Choices = []Choice{restoreChoice(link.URN)}
	default:
		f.Advice = "Drop the link with `stack-doctor fix`."
	}
	p.report(atLink(r, link), f)
}

const unreadableURNAdvice = "Another entry has a URN that cannot be read, and it may be the missing resource. " +
	"Correct that URN first."

// droppingNote says what a link does beyond ordering, as the end of a sentence.
func droppingNote(link *snapshot.Link) string {
	switch link.Kind {
	case snapshot.DeletedWithLink:
		return "; without the link, Pulumi asks the provider to delete this resource, " +
			"instead of letting it disappear with the other one"
	case snapshot.ReplaceWithLink:
		return "; without the link, replacing the other resource no longer replaces this one and deletes its old object"
	default:
		return ""
	}
}

func reportCycles(p *pass) {
	for _, cycle := range p.Order().Cycles {
		first := cycle.Cut[0]
		f := Finding{Message: "the cycle is " + describeLoop(cycle.Loop)}
		if cycle.Breakable() {
			edits := []snapshot.Edit{snapshot.Sort()}
			var links []string
			for _, cut := range cycle.Cut {
				path, from, to := cut.Link.Path(), cut.Resource.Parts.Name, cut.Link.URN.Name()
				edits = append(edits, snapshot.Unset(cut.Resource, path))
				links = append(links, fmt.Sprintf("%s of %s (to %s)", path, from, to))
			}
			f.Message += "; the link to drop is " + words.Some(links, 3) + droppingNote(first.Link)
			f.Fix = newFix(review, "drop "+words.Some(links, 3), edits...)
		} else {
			f.Message += "; it runs through links to parents or providers, which cannot be dropped"
			f.Advice = "Decide which parent or provider is wrong, and set the right one with " +
				"`stack-doctor edit reparent` or `edit provider`."
			f.Choices = []Choice{editChoice("give it another parent", "reparent", first.Resource, parentPlaceholder)}
		}
		p.report(atLink(first.Resource, first.Link), f)
	}
}

// describeLoop returns "a -> b -> a", with the end of a long loop left out.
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
