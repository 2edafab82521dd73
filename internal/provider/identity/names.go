package identity

import (
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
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
		{"docker", "Image"}, {"eks", "RandomSuffix"}, {"gcp", "DatasetAccess"},
	}
	placeholderIDs = []string{
		"", "-", "0", "id", "missing ID", "n/a", "nil", "<nil>", "none", "null", "placeholder", "static", "undefined",
		"unknown", "00000000-0000-0000-0000-000000000000", sig.UnknownStringValue,
	}
)

// Traceable reports whether the entry stands for something outside the state, and has an ID to know it by.
func Traceable(r *snapshot.Resource) bool {
	return r.Custom && r.ID != "" && !r.IsProvider() && !slices.Contains(statelessPackages, r.Package())
}

// Owns reports whether deleting the entry would delete an object that the entry names.
func Owns(r *snapshot.Resource) bool {
	return r.IsManaged() && !r.PendingReplacement && Traceable(r) && (idNamesObject(r) || relationOf(r) != nil)
}

func idNamesObject(r *snapshot.Resource) bool {
	isPatch := r.Package() == "kubernetes" && strings.HasSuffix(r.Type, "Patch")
	return !isPatch && !slices.Contains(freeIDPackages, r.Package()) &&
		!slices.Contains(freeIDTypes, packageTypeOf(r)) && !isPlaceholder(r.ID) && !isTime(r.ID)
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

// relations lists the types whose object is a tie between others, with the properties that name those.
// Their IDs are generated anew each time, or are those of one end.
var relations = map[packageType][]string{
	{"aws", "RolePolicyAttachment"}:  {"role", "policyArn"},
	{"aws", "UserPolicyAttachment"}:  {"user", "policyArn"},
	{"aws", "GroupPolicyAttachment"}: {"group", "policyArn"},
	{"aws", "PolicyAttachment"}:      {"policyArn", "roles", "users", "groups"},
	{"aws", "UserGroupMembership"}:   {"user", "groups"},
	{"aws", "GroupMembership"}:       {"group", "users"},
	{"aws", "TargetGroupAttachment"}: {"targetGroupArn", "targetId", "port"},
	{"aws", "Attachment"}: {
		"autoscalingGroupName", "elb", "instance", "lbTargetGroupArn", "albTargetGroupArn",
	},
	{"gcp", "DatasetAccess"}: {
		"datasetId", "role", "userByEmail", "groupByEmail", "domain", "specialGroup", "iamMember", "view", "routine",
		"authorizedDataset", "condition",
	},
}

// relationOf returns the ends of a relation, with "" for those that are not set.
// It returns nil for other entries, and if an end cannot be read.
func relationOf(r *snapshot.Resource) []string {
	keys := relations[packageTypeOf(r)]
	ends, set := make([]string, len(keys)), 0
	for i, key := range keys {
		value := r.Outputs.Get(key)
		if value.IsEmpty() {
			value = r.Inputs.Get(key)
		}
		if value.IsEmpty() {
			continue
		}
		if value = value.Reveal(); !value.IsSet() || value.HoldsSecret() || value.HoldsUnknown() {
			return nil
		}
		ends[i] = endOf(value)
		set++
	}
	if set < 2 {
		return nil
	}
	return ends
}

func endOf(value property.Value) string {
	switch {
	case value.IsString():
		return value.Text()
	case value.IsArray():
		return strings.Join(slices.Sorted(slices.Values(value.Texts())), "\n")
	case value.Signature() == sig.ResourceReference && value.Get("id").IsString():
		return value.Get("id").Text()
	}
	return value.Canonical()
}

// output returns the text of an output, or "" if it is absent, encrypted or unknown.
func output(r *snapshot.Resource, key string, below ...string) string {
	if value := r.Outputs.Get(key).Reveal().Get(below...); !value.IsUnknown() {
		return value.Text()
	}
	return ""
}

// arnOf returns the ARN in the entry's outputs, and the output's name. It may be that of another object.
func arnOf(r *snapshot.Resource) (arn, key string) {
	key = "arn"
	if name := typeName(r.Type); r.Package() == "aws-native" && name != "" && !r.Outputs.Get(key).Exists() {
		key = strings.ToLower(name[:1]) + name[1:] + "Arn"
	}
	// The ARN of a log group comes with and without this ending.
	return strings.TrimSuffix(output(r, key), ":*"), key
}

// ownARN returns the ARN of the entry's own object, or "". A policy or a version often has its parent's.
func ownARN(r *snapshot.Resource) string {
	arn, key := arnOf(r)
	if !strings.HasPrefix(arn, "arn:") || r.Inputs.Get(key).IsSet() {
		return ""
	}
	if ending := partEnding(r.Type); ending != "" && !strings.Contains(arnType(arn), strings.ToLower(ending)) {
		return ""
	}
	return arn
}

// arnType returns the type of object that an ARN names, such as "policy", or "" if it has only a name.
func arnType(arn string) string {
	parts := strings.SplitN(arn, ":", 6)
	resource := parts[len(parts)-1]
	return strings.ToLower(resource[:max(strings.IndexAny(resource, "/:"), 0)])
}

// isUniqueARN reports whether no other account can have an object with this ARN.
func isUniqueARN(arn string) bool {
	_, account := splitARN(arn)
	return account != "" || strings.Contains(arn, ":s3:::")
}
