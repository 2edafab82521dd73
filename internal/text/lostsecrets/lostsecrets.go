// Package lostsecrets says what it costs to take secrets out of a state. It names their places, and never a value.
package lostsecrets

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/fate"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var headings = []struct {
	fate fate.Fate
	text string
}{
	{fate.Refreshed, "A refresh brings these back, if the provider can read them from the object:"},
	{fate.Supplied, "The program supplies these. The next update may take each for changed, even after a refresh. " +
		"Where the property cannot change in place, as in a Kubernetes Secret, its resource is then replaced:"},
	{fate.Generated, "These cannot be read again. The next update replaces their resources, so they are generated " +
		"anew and rotate:"},
	{fate.Asked, "Nothing brings these back, so you have to set them. Until then a provider cannot refresh, " +
		"and a resource hands on an empty value:"},
}

// Groups sorts the secrets of a state by their fate. The last group is what takes a value from one that rotates.
func Groups(s *snapshot.Snapshot, secrets []fate.Secret) []words.List {
	masker := mask.New(s)
	var groups []words.List
	for _, heading := range headings {
		isOther := func(secret fate.Secret) bool { return secret.Fate != heading.fate }
		if lines := Lines(masker, slices.DeleteFunc(slices.Clone(secrets), isOther)); lines != nil {
			groups = append(groups, words.List{Heading: heading.text, Lines: lines})
		}
	}
	if users := usersOfGenerated(s, secrets); users != nil {
		groups = append(groups, words.List{
			Heading: "These take a value from a resource that is replaced, so they change, or are replaced too:",
			Lines:   users,
		})
	}
	return groups
}

// Lines returns each resource with the paths of its secrets, which must be in the order of the state.
func Lines(masker *mask.Masker, secrets []fate.Secret) []string {
	var lines, paths []string
	secrets = slices.DeleteFunc(slices.Clone(secrets), fate.Secret.IsBookkeeping)
	for i, secret := range secrets {
		paths = append(paths, masker.Path(secret.Path))
		if isLast := i+1 == len(secrets) || secrets[i+1].Resource != secret.Resource; isLast {
			lines = append(lines, words.Plain(string(secret.Resource.URN)+": "+strings.Join(paths, ", ")))
			paths = nil
		}
	}
	return lines
}

// usersOfGenerated follows the links that carry a value or a replacement, as far as they go.
func usersOfGenerated(s *snapshot.Snapshot, secrets []fate.Secret) []string {
	changes := map[snapshot.URN]bool{}
	for _, secret := range secrets {
		if secret.Fate == fate.Generated {
			changes[secret.Resource.URN] = true
		}
	}
	carriesChange := func(link snapshot.Link) bool {
		return changes[link.URN] && slices.Contains(carriers, link.Kind)
	}
	var users []string
	for _, r := range s.Resources { // each comes after what it uses
		if r.Custom && !r.Delete && !changes[r.URN] && slices.ContainsFunc(r.Links, carriesChange) {
			changes[r.URN] = true
			users = append(users, words.Plain(string(r.URN)))
		}
	}
	return users
}

var carriers = []snapshot.LinkKind{snapshot.PropertyLink, snapshot.ProviderLink, snapshot.ReplaceWithLink}
