package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var secretNull = Check{
	ID: checkid.SecretNull, Severity: Error,
	Summary: "every secret in the state is null",
	Meaning: "Some CLIs export `null` for each secret, without a word, when the passphrase is wrong. A null among intact secrets is legal and is not reported.",
	Effect:  "Importing this file destroys the secrets.",
	Advice:  "Do not import it. Export again with the right passphrase, or without `--show-secrets`. If the secrets really are null, pass `--skip secret-null`.",
	run:     reportNullSecrets,
}

var secretPlaintext = Check{
	ID: checkid.SecretPlaintext, Severity: Warning,
	Summary: "the file holds secrets in plain text",
	Meaning: "It was exported with `--show-secrets`, which stack-doctor never needs.",
	Effect:  "Import encrypts them again. Until then anyone who can read the file, or a backup of it, has them.",
	Advice:  "Keep it out of version control and tickets, and delete it and its backups when you are done.",
	run:     reportPlaintextSecrets,
}

var secretExposed = Check{
	ID: checkid.SecretExposed, Severity: Warning,
	Summary: "a property is secret in one place and readable in another",
	Meaning: "A resource's inputs, its outputs and its provider's copy of the inputs hold the same property, and not all of them are encrypted.",
	Effect:  "Nothing. But anyone who can read the state, or its history, can read the value.",
	Advice:  "If the value is sensitive, rotate it, mark it secret in the program, and upgrade the provider.",
	run:     reportExposedSecrets,
}

type secretCount struct {
	total, plaintext, null int
	firstPlaintext         *snapshot.Resource
}

func (e *evidence) countSecrets() secretCount {
	var count secretCount
	for _, r := range e.All {
		for _, mark := range r.Marks {
			value := r.Marked(mark)
			if mark.Kind != jsonscan.Special || !value.IsSecret() {
				continue
			}
			count.total++
			if !isPlaintext(value) {
				continue
			}
			if count.plaintext++; count.firstPlaintext == nil {
				count.firstPlaintext = r
			}
			if strings.TrimSpace(value.Get("plaintext").Text()) == "null" {
				count.null++
			}
		}
	}
	return count
}

func isPlaintext(v property.Value) bool { return v.IsSecret() && v.Get("plaintext").IsString() }

func (p *pass) reportAtFirstPlaintext(message string) {
	r := p.secrets().firstPlaintext
	p.report(atValue(r, r.Find(jsonscan.Special, isPlaintext)[0]), Finding{Message: message})
}

func reportNullSecrets(p *pass) {
	if count := p.secrets(); count.total > 0 && count.null == count.total {
		p.reportAtFirstPlaintext("every secret in the state is null (" + words.Count(count.total, "secret") + "); this is the first")
	}
}

func reportPlaintextSecrets(p *pass) {
	if count := p.secrets(); count.plaintext > 0 && count.null < count.total {
		p.reportAtFirstPlaintext("the file has " + words.Count(count.plaintext, "secret") + " in plain text; this is the first")
	}
}

func reportExposedSecrets(p *pass) {
	for _, r := range p.Resources {
		if !slices.ContainsFunc(r.Marks, func(mark jsonscan.Mark) bool { return mark.Kind == jsonscan.Special }) {
			continue
		}
		sides := []snapshot.Place{{Path: property.Keys("inputs"), Value: r.Inputs.Value}, {Path: property.Keys("outputs"), Value: r.Outputs.Value}}
		// Some providers encrypt their whole copy of the inputs, which says nothing about any one of them.
		if kept := r.Outputs.Get(snapshot.InputsCopy); kept.IsObject() && !kept.IsSecret() {
			sides = append(sides, snapshot.Place{Path: property.Keys("outputs", snapshot.InputsCopy), Value: kept})
		}
		p.compareSecrecy(r, sides)
	}
}

// compareSecrecy walks the places that hold one property side by side, as far as a secret leads.
func (p *pass) compareSecrecy(r *snapshot.Resource, sides []snapshot.Place) {
	if secret := slices.IndexFunc(sides, func(side snapshot.Place) bool { return len(side.Path) > 1 && side.Value.IsSecret() }); secret >= 0 {
		for _, side := range sides {
			// A provider that wraps a whole map for one secret in it exposes nothing.
			if !side.Value.HoldsSecret() && holdsText(side.Value) && !secretOnlyBySchema(r, side.Path) {
				p.report(atValue(r, side), Finding{Message: fmt.Sprintf("%s is readable, while %s is a secret", side.Path, sides[secret].Path)})
			}
		}
		return
	}
	var steps []property.Step
	seen := map[property.Step]bool{}
	children := make([]map[property.Step]property.Value, len(sides))
	for i, side := range sides {
		children[i] = map[property.Step]property.Value{}
		for step, child := range side.Value.Children() {
			if children[i][step] = child; !seen[step] && child.HoldsSecret() {
				seen[step], steps = true, append(steps, step)
			}
		}
	}
	for _, step := range steps {
		var below []snapshot.Place
		for i, side := range sides {
			// Providers reorder lists, so only lists of one element are sure to line up.
			if child, has := children[i][step]; has && (!step.IsIndex || len(children[i]) == 1) {
				below = append(below, snapshot.Place{Path: side.Path.Join(property.Path{step}), Value: child})
			}
		}
		if len(below) > 1 {
			p.compareSecrecy(r, below)
		}
	}
}

// secretOnlyBySchema reports whether the readable value is one that the provider filled in, not the user.
func secretOnlyBySchema(r *snapshot.Resource, path property.Path) bool {
	return path[0].Key == "inputs" && (slices.Contains(r.Inputs.Get(snapshot.Defaults).Texts(), path[1].Key) || path[1].Key == "tagsAll")
}

func holdsText(v property.Value) bool {
	for step, child := range v.Children() {
		if step.Key != snapshot.Defaults && holdsText(child) {
			return true
		}
	}
	return v.Text() != "" && !v.IsUnknown()
}
