package identity

import (
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A packageType is a type without its module, which aliases change.
type packageType struct{ pkg, name string }

func packageTypeOf(r *snapshot.Resource) packageType {
	return packageType{r.Package(), typeName(r.Type)}
}

var (
	// statelessPackages keep nothing outside the state.
	statelessPackages = []string{"pulumi", "random", "tls", "time", "null", "std", "cloudinit"}
	// freeIDPackages act on the world, but make up their IDs or take them from the content.
	freeIDPackages = []string{"pulumi-nodejs", "pulumi-python", "command", "local", "purrl", "docker-build"}
	// freeIDTypes stand for an action, or have the ID of something that they do not own.
	freeIDTypes = []packageType{
		{"aws", "CertificateValidation"}, {"aws", "DomainIdentityVerification"}, {"aws", "Invocation"},
		{"aws", "AcmCertificateValidation"}, {"aws", "SesDomainIdentityVerification"}, {"aws", "LambdaInvocation"},
		{"docker", "Image"}, {"eks", "RandomSuffix"}, {"gcp", "DatasetAccess"},
	}
	placeholderIDs = []string{
		"", "-", "0", "id", "missing ID", "n/a", "nil", "<nil>", "none", "null", "placeholder", "static", "undefined",
		"unknown", "00000000-0000-0000-0000-000000000000", sig.UnknownStringValue,
	}
)

// Traceable reports whether the entry stands for something outside the state, and has an ID to know it by.
func Traceable(r *snapshot.Resource) bool {
	isCreated := r.Custom && r.ID != ""
	return isCreated && !r.IsProvider() && !slices.Contains(statelessPackages, r.Package())
}

// Owns reports whether deleting the entry would delete an object that the entry names.
func Owns(r *snapshot.Resource) bool {
	if !r.IsManaged() || r.PendingReplacement || !Traceable(r) {
		return false
	}
	return idNamesObject(r) || relationOf(r) != nil
}

// idNamesObject reports whether the entry's ID is the name of an object of its own, and not made up or borrowed.
func idNamesObject(r *snapshot.Resource) bool {
	isPatch := r.Package() == "kubernetes" && strings.HasSuffix(r.Type, "Patch")
	hasFreeID := slices.Contains(freeIDPackages, r.Package()) || slices.Contains(freeIDTypes, packageTypeOf(r))
	if isPatch || hasFreeID {
		return false
	}
	return !isPlaceholder(r.ID) && !isTime(r.ID)
}

func isPlaceholder(id string) bool {
	return slices.ContainsFunc(placeholderIDs, func(placeholder string) bool {
		return len(id) == len(placeholder) && strings.EqualFold(id, placeholder)
	})
}

// isTime reports whether an ID is a moment, as Go prints one or in RFC 3339.
func isTime(id string) bool {
	if len(id) < len(time.DateTime) || id[4] != '-' || id[13] != ':' {
		return false
	}
	_, err := time.Parse(time.DateTime, strings.Replace(id[:len(time.DateTime)], "T", " ", 1))
	return err == nil
}

// plainID returns the entry's ID in one spelling. Azure ignores letter case, and its APIs do change it.
func plainID(r *snapshot.Resource) string {
	if strings.HasPrefix(r.ID, "/") && strings.HasPrefix(r.Package(), "azure") {
		return strings.ToLower(r.ID)
	}
	return r.ID
}

// isFullPath reports whether an ID says by itself in which account its object is.
func isFullPath(id string) bool {
	return slices.ContainsFunc([]string{"arn:", "/subscriptions/", "projects/", "https://"}, func(prefix string) bool {
		return strings.HasPrefix(id, prefix)
	})
}

// output returns the text of an output, or "" if it is absent, encrypted or unknown.
func output(r *snapshot.Resource, key string, below ...string) string {
	if value := r.Outputs.Get(key).Reveal().Get(below...); !value.IsUnknown() {
		return value.Text()
	}
	return ""
}

// PlaceholderIDs returns the IDs that providers give to a resource that has none of its own.
func PlaceholderIDs() []string { return slices.Clone(placeholderIDs) }
