package identity

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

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

// wrappedAWSRelations maps the names that these types have under the plugin terraform-provider to those above.
var wrappedAWSRelations = map[string]string{
	"IamRolePolicyAttachment": "RolePolicyAttachment", "IamUserPolicyAttachment": "UserPolicyAttachment",
	"IamGroupPolicyAttachment": "GroupPolicyAttachment", "IamPolicyAttachment": "PolicyAttachment",
	"IamUserGroupMembership": "UserGroupMembership", "IamGroupMembership": "GroupMembership",
	"LbTargetGroupAttachment": "TargetGroupAttachment", "AlbTargetGroupAttachment": "TargetGroupAttachment",
	"AutoscalingAttachment": "Attachment",
}

// relationOf returns the ends of a relation, with "" for those that are not set.
// It returns nil for other entries, and if an end cannot be read.
func relationOf(r *snapshot.Resource) []string {
	typ := packageTypeOf(r)
	keys := relations[typ]
	if name, isWrapped := wrappedAWSRelations[typ.name]; isWrapped && typ.pkg == "aws" {
		keys = relations[packageType{typ.pkg, name}]
	}
	ends, set := make([]string, len(keys)), 0
	for i, key := range keys {
		value := r.Outputs.Get(key)
		if value.IsEmpty() {
			value = r.Inputs.Get(key)
		}
		if value.IsEmpty() {
			continue
		}
		value = value.Reveal()
		if !value.IsSet() || value.HoldsSecret() || value.HoldsUnknown() {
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

// SameRelation reports whether two entries are attachments, or the like, of the same things.
func SameRelation(a, b *snapshot.Resource) bool {
	ends := relationOf(a)
	return ends != nil && slices.Equal(ends, relationOf(b))
}
