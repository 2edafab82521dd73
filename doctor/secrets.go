package doctor

import (
	"fmt"
	"slices"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var secretNull = Check{
	ID: checkid.SecretNull, Severity: Error,
	Summary: "every secret in the state is null",
	Meaning: "With a wrong passphrase, some versions of Pulumi export `null` for each secret and print no " +
		"warning. A null secret among intact ones is valid, and is not reported.",
	Effect: "Importing this file destroys the secrets.",
	Advice: "Do not import this file. Export again with the right passphrase, or without `--show-secrets`. " +
		"If the secrets really are null, pass `--skip secret-null`.",
	run: reportNullSecrets,
}

var secretPlaintext = Check{
	ID: checkid.SecretPlaintext, Severity: Warning,
	Summary: "the file holds secrets in plain text",
	Meaning: "The file was exported with `--show-secrets`. stack-doctor never needs that flag.",
	Effect: "An import encrypts the secrets again. But anyone who can read this file, or a backup of it, " +
		"can read them.",
	Advice: "Keep the file out of version control and tickets. Delete it and its backups when you are done.",
	run:    reportPlaintextSecrets,
}

var secretExposed = Check{
	ID: checkid.SecretExposed, Severity: Warning,
	Summary: "a property is secret in one place and readable in another",
	Meaning: "The same property can be in a resource's inputs, in its outputs and in the provider's copy of the " +
		"inputs. Here it is encrypted in some of these places, but not in all.",
	Effect: "Pulumi works as usual. But anyone who can read the state, or its history, can read the value.",
	Advice: "If the value is sensitive, rotate it, mark it secret in the program, and upgrade the provider.",
	run:    reportExposedSecrets,
}

type secretCount struct {
	total, plaintext int
	firstPlaintext   *snapshot.Resource
	allNull          bool
}

func (s *scan) countSecrets() secretCount {
	var count secretCount
	for r, secret := range s.Secrets() {
		count.total++
		if !isPlaintext(secret) {
			continue
		}
		count.plaintext++
		if count.firstPlaintext == nil {
			count.firstPlaintext = r
		}
	}
	count.allNull = count.plaintext > 0 && s.AllSecretsNull()
	return count
}

func isPlaintext(v property.Value) bool { return v.IsSecret() && v.Get("plaintext").IsString() }

func (p *pass) reportAtFirstPlaintext(message string) {
	r := p.secrets().firstPlaintext
	p.report(atValue(r, r.Find(jsonscan.Special, isPlaintext)[0]), Finding{Message: message})
}

func reportNullSecrets(p *pass) {
	if count := p.secrets(); count.allNull {
		secrets := words.Count(count.total, "secret")
		p.reportAtFirstPlaintext("every secret in the state is null (" + secrets + "); this is the first")
	}
}

func reportPlaintextSecrets(p *pass) {
	if count := p.secrets(); count.plaintext > 0 && !count.allNull {
		secrets := words.Count(count.plaintext, "secret")
		p.reportAtFirstPlaintext("the file has " + secrets + " in plain text; this is the first")
	}
}

func reportExposedSecrets(p *pass) {
	for _, r := range p.Resources {
		if !slices.ContainsFunc(r.Marks, func(mark jsonscan.Mark) bool { return mark.Kind == jsonscan.Special }) {
			continue
		}
		sides := []snapshot.Place{
			{Path: property.Keys("inputs"), Value: r.Inputs.Value},
			{Path: property.Keys("outputs"), Value: r.Outputs.Value},
		}
		// Some providers encrypt their whole copy of the inputs, which says nothing about any one of them.
		if kept := r.Outputs.Get(snapshot.InputsCopy); kept.IsObject() && !kept.IsSecret() {
			sides = append(sides, snapshot.Place{Path: property.Keys("outputs", snapshot.InputsCopy), Value: kept})
		}
		isDefault := sync.OnceValue(func() map[string]bool { return defaultsOf(r) })
		secrecy{p, r, isDefault}.compare(sides)
	}
}

// A secrecy compares the copies of one resource's properties.
type secrecy struct {
	*pass
	resource  *snapshot.Resource
	isDefault func() map[string]bool
}

// defaultsOf returns the inputs that the program did not set.
func defaultsOf(r *snapshot.Resource) map[string]bool {
	isDefault := map[string]bool{"tagsAll": true}
	for _, key := range r.Inputs.Get(snapshot.Defaults).Texts() {
		isDefault[key] = true
	}
	return isDefault
}

// compare descends into the places that hold one property, side by side, along every path that leads to a
// secret. Where one side is a secret, it reports the sides that are readable.
func (s secrecy) compare(sides []snapshot.Place) {
	isSecretProperty := func(side snapshot.Place) bool { return len(side.Path) > 1 && side.Value.IsSecret() }
	if secret := slices.IndexFunc(sides, isSecretProperty); secret >= 0 {
		s.reportReadableSides(sides, sides[secret].Path)
		return
	}
	children, toSecrets := childrenOf(sides)
	for _, step := range toSecrets {
		var below []snapshot.Place
		for i, side := range sides {
			// Providers reorder lists, so only lists of one element are sure to line up.
			if child, has := children[i][step]; has && (!step.IsIndex || len(children[i]) == 1) {
				below = append(below, snapshot.Place{Path: side.Path.Join(property.Path{step}), Value: child})
			}
		}
		if len(below) > 1 {
			s.compare(below)
		}
	}
}

// childrenOf returns the children of each side, and the steps below which any side holds a secret.
func childrenOf(sides []snapshot.Place) (children []map[property.Step]property.Value, toSecrets []property.Step) {
	children = make([]map[property.Step]property.Value, len(sides))
	seen := map[property.Step]bool{}
	for i, side := range sides {
		children[i] = map[property.Step]property.Value{}
		for step, child := range side.Value.Children() {
			children[i][step] = child
			if !seen[step] && child.HoldsSecret() {
				seen[step] = true
				toSecrets = append(toSecrets, step)
			}
		}
	}
	return children, toSecrets
}

func (s secrecy) reportReadableSides(sides []snapshot.Place, secret property.Path) {
	for _, side := range sides {
		// A provider that wraps a whole map for one secret in it exposes nothing.
		if !side.Value.HoldsSecret() && holdsText(side.Value) && !s.isFilledInByProvider(side.Path) {
			message := fmt.Sprintf("%s is readable, but %s is a secret", side.Path, secret)
			s.report(atValue(s.resource, side), Finding{Message: message})
		}
	}
}

// isFilledInByProvider reports whether the value at path is an input that the program did not set.
func (s secrecy) isFilledInByProvider(path property.Path) bool {
	return path[0].Key == "inputs" && s.isDefault()[path[1].Key]
}

// holdsText reports whether there is any known text at or below v, outside __defaults.
func holdsText(v property.Value) bool {
	for step, child := range v.Children() {
		if step.Key != snapshot.Defaults && holdsText(child) {
			return true
		}
	}
	return v.Text() != "" && !v.IsUnknown()
}
