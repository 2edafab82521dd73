package identity

import (
	"iter"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// parts names those of a Location, in the order in which they are compared.
var parts = [...]string{"region", "project", "subscription", "account"}

// values returns the parts of a location in one spelling.
func (where Location) values() [len(parts)]string {
	lower := strings.ToLower
	return [...]string{lower(where.Region), lower(where.Project), lower(where.Subscription), where.Account}
}

// A Provider is a provider's entry, with the locations that its settings allow.
type Provider struct {
	*snapshot.Resource
	// allowed holds the values for each part. With none, any will do.
	allowed [len(parts)][]string
}

func readProvider(r *snapshot.Resource) *Provider {
	set := func(key string) []string {
		if text := r.Inputs.Get(key).Reveal().Text(); text != "" {
			return []string{strings.ToLower(text)}
		}
		return nil
	}
	allowedAccounts := slices.Compact(slices.Sorted(slices.Values(accounts(r))))
	return &Provider{r, [...][]string{set("region"), set("project"), set("subscriptionId"), allowedAccounts}}
}

// Contradiction names the setting that a location rules out, or returns "".
func (p *Provider) Contradiction(where Location) string {
	for part, value := range where.values() {
		_, isAllowed := slices.BinarySearch(p.allowed[part], value)
		if !isAllowed && value != "" && p.allowed[part] != nil {
			return parts[part]
		}
	}
	return ""
}

// Providers finds those that fit some locations, without a look at most that do not. The zero value is empty.
type Providers struct {
	All []*Provider
	// allowing files each under every value that it allows, or under "" for a part that it leaves open.
	allowing map[fact][]*Provider
}

// With adds a provider. As with append, only the result may be used afterwards.
func (ps Providers) With(r *snapshot.Resource) Providers {
	if ps.allowing == nil {
		ps.allowing = map[fact][]*Provider{}
	}
	p := readProvider(r)
	ps.All = append(ps.All, p)
	for part, values := range p.allowed {
		if values == nil {
			values = []string{""}
		}
		for _, value := range values {
			ps.allowing[fact{part, value}] = append(ps.allowing[fact{part, value}], p)
		}
	}
	return ps
}

// Reaching yields the providers that none of the locations rules out, in no order.
func (ps Providers) Reaching(locations map[Location]bool) iter.Seq[*Provider] {
	naming, open := ps.All, []*Provider(nil)
	for where := range locations {
		for part, value := range where.values() {
			these, others := ps.allowing[fact{part, value}], ps.allowing[fact{part, ""}]
			if value != "" && len(these)+len(others) < len(naming)+len(open) {
				naming, open = these, others
			}
		}
	}
	return func(yield func(*Provider) bool) {
		for _, list := range [][]*Provider{naming, open} {
			for _, p := range list {
				if p.reachesAll(locations) && !yield(p) {
					return
				}
			}
		}
	}
}

func (p *Provider) reachesAll(locations map[Location]bool) bool {
	for where := range locations {
		if p.Contradiction(where) != "" {
			return false
		}
	}
	return true
}
