package identity

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A Location is where a resource's outputs say that its object is. Parts that they do not show are empty.
type Location struct{ Region, Account, Project, Subscription string }

// Locate reads a resource's location.
func Locate(r *snapshot.Resource) Location {
	var where Location
	switch r.Package() {
	case "aws", "aws-native":
		where.Region = r.Outputs.Get("region").Text()
		for _, arn := range []string{r.ID, r.Outputs.Get("arn").Text()} {
			if region, account := splitARN(arn); region+account != "" {
				where.Account = account
				if region != "" {
					where.Region = region
				}
			}
		}
	case "gcp", "google-native":
		where.Project = r.Outputs.Get("project").Text()
		if where.Project == "" {
			where.Project = segmentAfter(r.ID, "projects/")
		}
		where.Project = strings.TrimPrefix(where.Project, "projects/")
		where.Region = r.Outputs.Get("region").Text()
	case "azure", "azure-native":
		where.Subscription = segmentAfter(strings.ToLower(r.ID), "/subscriptions/")
	}
	return where
}

// Contradiction names the setting of a provider that the location rules out, or returns "".
func (where Location) Contradiction(provider *snapshot.Resource) string {
	return readProvider(provider).Contradiction(where)
}

// accounts returns the AWS accounts that a provider's settings allow, if they say.
func accounts(provider *snapshot.Resource) []string {
	role := setting(provider, "assumeRole")
	for _, chained := range setting(provider, "assumeRoles").Elements() {
		role = chained
	}
	if _, account := splitARN(role.Get("roleArn").Text()); account != "" {
		return []string{account}
	}
	return setting(provider, "allowedAccountIds").Texts()
}

// setting returns a provider's structured setting, which most SDKs pass as JSON in a string.
func setting(provider *snapshot.Resource, key string) property.Value {
	value := provider.Inputs.Get(key).Reveal()
	if value.IsString() {
		return property.Parse(value.Text())
	}
	return value
}

func segmentAfter(id, prefix string) string {
	rest, ok := strings.CutPrefix(id, prefix)
	if !ok {
		return ""
	}
	segment, _, _ := strings.Cut(rest, "/")
	return segment
}
