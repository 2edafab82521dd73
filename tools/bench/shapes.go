//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type resource = statetest.Resource

// A shape adds something awkward, of a size n, to a state that has a role called target.
// It returns the steps of a preview, beyond the one that replaces target.
type shape struct {
	name  string
	size  int
	build func(s *statetest.State, target *resource, n int) (steps []object)
}

var shapes = []shape{
	{"links in a reversed chain", 100_000, reversedChain},
	{"links, each with a delete copy, and the provider last", 50_000, chainOfCopies(true)},
	{"links, each with a twin, and the provider last", 50_000, chainOfCopies(false)},
	{"copies of one URN", 10_000, copiesOfOneURN},
	{"lost providers, beside as many others", 50_000, lostProviders},
	{"lost parents in a chain", 50_000, lostParents},
	{"regions with one ID, and as many delete copies", 50_000, oneIDInRegions},
	{"duplicates under a large kubeconfig", 30_000, duplicatesUnderKubeconfig},
	{"bytes of secrets and references in one resource", 50_000_000, specialValues},
	{"keys in one resource", 3_000_000, manyKeys},
	{"lost `__defaults` in one resource", 50_000, manyDefaults},
	{"bytes beside a secret 900 levels deep", 40_000_000, deepSecret},
}

func (sh shape) write(n int) {
	s := statetest.New("dev")
	target := s.Role(s.Root(), "target")
	statetest.LoseName(target)
	steps := sh.build(s, target, n)
	steps = slices.Insert(steps, 0, replacement(target, object{"path": "/new"}, "path"))
	save(stateFile, s.Export())
	save(previewFile, statetest.Encode(object{"steps": steps}))
}

// chain adds roles that each depend on the one before.
func chain(s *statetest.State, last *resource, n int) (links []*resource) {
	for i := range n {
		r := s.Role(s.Root(), fmt.Sprint("r", i))
		statetest.Depend(r, "path", last)
		links, last = append(links, r), r
	}
	return links
}

func reversedChain(s *statetest.State, target *resource, n int) (steps []object) {
	for _, r := range chain(s, target, n) {
		statetest.LoseName(r)
		steps = append(steps, replacement(r, object{"path": statetest.Unknown}, "path"))
	}
	slices.Reverse(s.Resources[2:])
	return steps
}

func chainOfCopies(areDeleted bool) func(*statetest.State, *resource, int) []object {
	return func(s *statetest.State, target *resource, n int) []object {
		for _, r := range chain(s, target, n) {
			copied := s.Copy(r)
			copied.Delete, copied.Outputs["path"] = areDeleted, "/old"
		}
		provider := s.Resources[1]
		s.Resources = append(slices.Delete(s.Resources, 1, 2), provider)
		return nil
	}
}

func copiesOfOneURN(s *statetest.State, target *resource, n int) []object {
	for i := range n {
		copied := s.Copy(target)
		copied.Delete = i%3 != 0
		if i%2 == 0 {
			copied.ID = target.ID + "-" + statetest.ID(fmt.Sprint(i))
		}
		statetest.Depend(s.Role(s.Root(), fmt.Sprint("user", i)), "path", target)
	}
	return nil
}

// queueIn adds a queue, and a provider for its region.
func queueIn(s *statetest.State, region string) *resource {
	provider := s.Provider("aws", region, object{"region": region, "version": "6.0.0"})
	queue := s.Custom("aws:sqs/queue:Queue", "in-"+region, "queue",
		object{"name": "queue"}, object{"name": "queue", "arn": "arn:aws:sqs:" + region + ":111111111111:queue"})
	queue.Provider = statetest.Reference(provider)
	return queue
}

func lostProviders(s *statetest.State, _ *resource, n int) []object {
	for i := range n {
		queue := queueIn(s, fmt.Sprint("eu-west-", i))
		queue.Provider = strings.Replace(queue.Provider, "::eu-west-", "::lost-", 1)
	}
	return nil
}

func lostParents(s *statetest.State, _ *resource, n int) []object {
	var last []*resource
	for i := range n {
		parent := s.Add(s.Root(), statetest.Component, fmt.Sprint("lost", i))
		s.Resources = s.Resources[:len(s.Resources)-1]
		r := s.Role(parent, fmt.Sprint("r", i))
		statetest.Depend(r, "path", last...)
		last = []*resource{r}
	}
	return nil
}

func oneIDInRegions(s *statetest.State, _ *resource, n int) []object {
	for i := range n {
		s.Copy(queueIn(s, fmt.Sprint("eu-west-", i))).Delete = true
	}
	return nil
}

func duplicatesUnderKubeconfig(s *statetest.State, _ *resource, n int) []object {
	var kubeconfig strings.Builder
	kubeconfig.WriteString("current-context: c0\ncontexts: [{name: c0, context: {cluster: c0}}]\nclusters:\n")
	for i := range n / 2 {
		fmt.Fprintf(&kubeconfig, "- name: c%[1]d\n  cluster: {server: 'https://c%[1]d.example'}\n", i)
	}
	s.Provider("kubernetes", "cluster", object{"kubeconfig": kubeconfig.String(), "version": "4.0.0"})
	for i := range n {
		name := fmt.Sprint("settings", i)
		properties := object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": object{"name": name}}
		s.Copy(s.Custom("kubernetes:core/v1:ConfigMap", name, "default/"+name, properties, properties)).Protect = true
	}
	return nil
}

func specialValues(_ *statetest.State, target *resource, n int) []object {
	items := object{}
	for i := range n / 640 {
		items[fmt.Sprint("item", i)] = object{
			"secret": statetest.Ciphertext("x"), "self": statetest.ReferenceTo(target), "text": strings.Repeat("x", 50),
		}
	}
	target.Outputs["items"] = items
	return nil
}

func manyKeys(s *statetest.State, _ *resource, n int) []object {
	r := s.Role(s.Root(), "wide")
	statetest.LoseName(r)
	for i := range n {
		r.Outputs[fmt.Sprint("key", i)] = i
	}
	return nil
}

func manyDefaults(s *statetest.State, _ *resource, n int) []object {
	inputs, outputs, defaults := object{}, object{}, make([]string, n)
	for i := range defaults {
		defaults[i] = fmt.Sprint("name", i)
		inputs[defaults[i]], outputs[defaults[i]] = fmt.Sprintf("wide-%07x", i), fmt.Sprintf("wide-%07x", n+i)
	}
	inputs["__defaults"] = defaults
	s.Custom("acme:index/thing:Thing", "wide", "1", inputs, outputs)
	return nil
}

func deepSecret(s *statetest.State, _ *resource, n int) []object {
	r := s.Role(s.Root(), "deep")
	bottom := object{"secret": statetest.Ciphertext("x"), "text": strings.Repeat("x", n/2)}
	for range 900 {
		bottom = object{"in": bottom}
	}
	r.Inputs["value"], r.Outputs["value"] = bottom, bottom
	return nil
}
