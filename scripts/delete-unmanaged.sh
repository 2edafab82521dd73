#!/bin/sh
# Deletes those of the named Kubernetes objects that exist and that nothing manages, so that
# `pulumi up` can create them. It is safe to run before every deployment.
#
# usage: delete-unmanaged.sh STACK OBJECT...
#   An OBJECT is KIND/NAME at cluster scope, or NAMESPACE/KIND/NAME.
#   kubectl's current context must be the stack's cluster. With DRY_RUN=1 nothing is deleted.
set -euf

fail() {
    echo "$0: $1" >&2
    exit 2
}

if [ "$#" -lt 2 ] || [ -z "$1" ]; then
    fail "usage: $0 STACK [NAMESPACE/]KIND/NAME..."
fi
stack=$1
shift

# Everything is read before anything is deleted, and each command's own status is checked.
objects=
for object in "$@"; do
    case $object in
    -* | */-* | /* | */ | *//* | */*/*/* | *[!A-Za-z0-9._:@/-]*) fail "not [NAMESPACE/]KIND/NAME: $object" ;;
    */*/*) namespace=${object%%/*} name=${object#*/} ;;
    */*) namespace='' name=$object ;;
    *) fail "not [NAMESPACE/]KIND/NAME: $object" ;;
    esac
    found=$(kubectl get ${namespace:+-n "$namespace"} "$name" --ignore-not-found --show-managed-fields -o json) ||
        fail "kubectl could not read $object; nothing was deleted"
    objects="$objects
$found"
done

# The state is read after the objects, so whatever the stack had created by then is in it.
unmanaged=$(printf '%s\n' "$objects" | stack-doctor unmanaged --objects - --managed-fields-shown --format names --stack "$stack") ||
    fail "the stack could not be read; nothing was deleted"

if [ -z "$unmanaged" ]; then
    echo "Nothing to delete."
    exit 0
fi
printf '%s\n' "$unmanaged" | while read -r arguments; do
    if [ -n "${DRY_RUN:-}" ]; then
        echo "would run: kubectl delete $arguments"
    else
        # shellcheck disable=SC2086 # stack-doctor only prints plain words
        kubectl delete $arguments </dev/null || fail "kubectl could not delete $arguments"
    fi
done
