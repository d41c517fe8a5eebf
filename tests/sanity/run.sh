#!/bin/sh
# Runs the named checks on the built tarball, with the programs on PATH: offline, full, docs, changelog, galaxy.
set -eu

checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# ansible-test wants a real folder of this name, and its own settings in it.
collection=$work/ansible_collections/rosette/aws
mkdir -p "$collection/tests/sanity"
ansible-galaxy collection build --output-path "$work" "$checkout"
tar -xzf "$work"/*.tar.gz -C "$collection"
cp "$checkout/tests/config.yml" "$collection/tests"
find "$checkout/tests/sanity" -name 'ignore-*.txt' -exec cp {} "$collection/tests/sanity" \;
cd "$collection"

sanity() {
    ansible-test sanity --local --python "$(python -c 'import sys; print("%d.%d" % sys.version_info[:2])')" "$@"
}

for check in "$@"; do
    case $check in
    full) sanity ;;
    offline) # The skipped ones download their own tools from Ansible's file server.
        sanity --skip-test ansible-doc --skip-test changelog --skip-test import --skip-test pep8 --skip-test pylint \
            --skip-test runtime-metadata --skip-test validate-modules --skip-test yamllint
        ;;
    docs) antsibull-docs lint-collection-docs --plugin-docs --validate-collection-refs self . ;;
    changelog)
        (cd "$checkout" && antsibull-changelog lint && antsibull-changelog lint-changelog-yaml changelogs/changelog.yaml)
        ;;
    galaxy) # It succeeds in spite of warnings, which Galaxy then shows.
        (cd "$work" && python -m galaxy_importer.main ./*.tar.gz) >"$work/import.log" 2>&1 || echo ERROR >>"$work/import.log"
        cat "$work/import.log"
        # The importer gives ansible-lint a path in which no collection's playbook is found, as the starter project's is.
        if grep -E '^(WARNING|ERROR)' "$work/import.log" | grep -vF 'Failed to find rosette.aws.site playbook.'; then exit 1; fi
        ;;
    *) echo "No such check: $check" >&2 && exit 2 ;;
    esac
done
