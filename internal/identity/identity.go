// Package identity tells whether two entries stand for one cloud object. An equal ID is not enough:
// IDs repeat across accounts, regions, clusters and parent objects.
package identity

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/property"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
)

var (
	placeholderIDs = []string{"", "none", "-", "0", "id", "null", "static", "unknown", sig.UnknownStringValue}
	// localPackages keep nothing outside the state, or make up their IDs freely.
	localPackages = []string{"pulumi", "pulumi-nodejs", "pulumi-python", "random", "tls", "time", "null", "command", "std"}
	// scopeKeys are the outputs that say where an object is, for types whose ID is only unique there.
	scopeKeys = []string{
		"arn", "selfLink", "region", "project", "zone", "location", "accountId", "zoneId", "namespace",
		"bucket", "function", "functionName", "qualifier", "restApi", "apiId", "cluster", "userPoolId",
		"repository", "database", "registryId", "domainName",
	}
)

// Owns reports whether deleting the entry would delete an object that its ID names.
func Owns(r *snapshot.Resource) bool {
	patch := r.Package() == "kubernetes" && strings.HasSuffix(r.Type, "Patch")
	return r.IsManaged() && !r.PendingReplacement && !patch &&
		!slices.Contains(placeholderIDs, r.ID) && !slices.Contains(localPackages, r.Package())
}

// Scope returns what the entry's own outputs say of where its object is.
func Scope(r *snapshot.Resource) string {
	var scope strings.Builder
	for _, key := range scopeKeys {
		scope.WriteString(r.Outputs.Get(key).Text() + "\x00")
	}
	return scope.String()
}

// Apart reports whether the outputs of two entries put their objects in different places.
// An output that only one of them has shows nothing.
func Apart(a, b *snapshot.Resource) bool {
	return slices.ContainsFunc(scopeKeys, func(key string) bool {
		x, y := a.Outputs.Get(key).Text(), b.Outputs.Get(key).Text()
		return x != "" && y != "" && x != y
	})
}

// Settings returns a text that is equal for two providers that reach the same account or cluster,
// as a provider does before and after an upgrade.
func Settings(provider *snapshot.Resource) string {
	settings := provider.Type
	for key, value := range provider.Inputs.Members() {
		if key != "version" && key != "pluginDownloadURL" && !strings.HasPrefix(key, "__") {
			settings += "\x00" + key + "=" + value.Canonical()
		}
	}
	return settings
}

// Global returns a text that only this cloud object has, in any stack, or "" if the state does not show one.
// provider may be nil.
func Global(r, provider *snapshot.Resource) string {
	if !Owns(r) {
		return ""
	}
	// The type is part of it: a bucket and its policy have one ID.
	prefix := r.Type + "\x00"
	if uid := r.Outputs.Get("metadata", "uid").Text(); r.Package() == "kubernetes" && uid != "" {
		return "kubernetes\x00" + uid
	}
	where := Locate(r)
	arn := r.Outputs.Get("arn").Text()
	switch {
	case strings.HasPrefix(arn, "arn:") && (where.Account != "" || strings.Contains(arn, ":s3:::")):
		return prefix + r.ID + "\x00" + arn
	case strings.HasPrefix(r.ID, "arn:"), where.Subscription != "", strings.HasPrefix(r.ID, "projects/"), strings.HasPrefix(r.ID, "https://"):
		return prefix + r.ID
	case r.Outputs.Get("selfLink").Text() != "":
		return prefix + r.ID + "\x00" + r.Outputs.Get("selfLink").Text()
	case provider != nil && pinned(provider):
		return prefix + r.ID + "\x00" + Scope(r) + Settings(provider)
	}
	return ""
}

// pinned reports whether a provider's settings name its account or cluster. Otherwise that comes from
// the environment, which differs between stacks and is not in the state.
func pinned(provider *snapshot.Resource) bool {
	has := func(key string) bool { return provider.Inputs.Get(key).Text() != "" }
	switch provider.Package() {
	case "kubernetes":
		return has("clusterIdentifier") || strings.Contains(provider.Inputs.Get("kubeconfig").Text(), "server")
	case "aws", "aws-native":
		return has("region") && len(accounts(provider)) == 1
	}
	return has("project") || has("subscriptionId")
}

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
				if where.Account = account; region != "" {
					where.Region = region
				}
			}
		}
	case "gcp", "google-native":
		if where.Project = r.Outputs.Get("project").Text(); where.Project == "" {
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
	differs := func(seen, key string) bool {
		set := provider.Inputs.Get(key).Reveal().Text()
		return seen != "" && set != "" && !strings.EqualFold(seen, set)
	}
	allowed := accounts(provider)
	switch {
	case differs(where.Region, "region"):
		return "region"
	case differs(where.Project, "project"):
		return "project"
	case differs(where.Subscription, "subscriptionId"):
		return "subscription"
	case where.Account != "" && len(allowed) > 0 && !slices.Contains(allowed, where.Account):
		return "account"
	}
	return ""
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

func splitARN(arn string) (region, account string) {
	parts := strings.SplitN(arn, ":", 6)
	if len(parts) < 6 || parts[0] != "arn" {
		return "", ""
	}
	if len(parts[4]) == len("123456789012") { // not "aws", as on a managed policy
		account = parts[4]
	}
	return parts[3], account
}

func segmentAfter(id, prefix string) string {
	rest, ok := strings.CutPrefix(id, prefix)
	if !ok {
		return ""
	}
	segment, _, _ := strings.Cut(rest, "/")
	return segment
}
