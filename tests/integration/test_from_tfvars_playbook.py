"""The playbook from_tfvars as a whole."""

from functools import partial

from tests.support.runner import ROOT, ansible_playbook


def test_it_writes_once_keeps_an_edit_and_site_plans_the_folder(box, tmp_path):
    sample, folder = ROOT / "tests/unit/tfvars/pattern.tfvars", tmp_path / "inventory"
    run = partial(
        ansible_playbook, box, "rosette.aws.from_tfvars", "-e", f"rosa_tfvars={sample} rosa_export_dir={folder}"
    )
    output = run("--diff", "-vvv")
    file = folder / "shop.yml"
    assert "changed=1" in output
    assert "[WARNING]: shop: enable_client_vpn is not carried over" in output
    assert "# - enable_client_vpn is not carried over" in file.read_text()
    assert "Tfvars-Secret" not in output + file.read_text()
    assert "changed=0" in run()

    edited = file.read_text() + "      rosa_enable_efs: false\n"
    file.write_text(edited)
    assert "rosa_export_overwrite=true" in run(expect=2)
    assert file.read_text() == edited

    (folder / "host_vars").mkdir()
    (folder / "host_vars/shop.yml").write_text(
        "vault_rosa_admin_password: Correct-Horse-42\nvault_rosa_https_proxy: http://proxy.example.com:3128\n"
    )
    plan = ansible_playbook(box, "rosette.aws.site", "-i", folder, "--check", "--diff")
    assert "+ cluster shop" in plan
    assert "{{ not a template }}" in plan
