"""What a new instance starts from: its image, its key and its first-boot settings."""

from __future__ import annotations

import json
import re

from ...module_utils.aws.session import Aws
from ...module_utils.core.documents import Doc
from .catalogue import SYSTEMS


def newest_image(aws: Aws, name: str) -> Doc | None:
    system = SYSTEMS[name]
    filters = {"name": system.name_filter, "architecture": "x86_64", "state": "available"}
    filters |= {"product-code": system.product_code} if system.product_code else {}
    query = [{"Name": key, "Values": [value]} for key, value in filters.items()]
    found = [
        image
        for image in aws.items("ec2", "describe_images", "Images", Owners=list(system.owners), Filters=query)
        if re.search(system.name_pattern, image["Name"])
    ]
    return max(found, key=lambda image: (image["CreationDate"], image["Name"]), default=None)


def image_by_id(aws: Aws, image_id: str) -> Doc | None:
    query = [{"Name": "image-id", "Values": [image_id]}]
    return next(iter(aws.items("ec2", "describe_images", "Images", Filters=query, IncludeDeprecated=True)), None)


def root_volume(image: Doc, size_gb: int) -> Doc:
    device = image["RootDeviceName"]
    own = [item.get("Ebs", {}) for item in image.get("BlockDeviceMappings", ()) if item["DeviceName"] == device]
    size = max([size_gb, *(volume.get("VolumeSize", 0) for volume in own)])
    settings = {"VolumeSize": size, "VolumeType": "gp3", "Encrypted": True, "DeleteOnTermination": True}
    return {"DeviceName": device, "Ebs": settings}


def key_pair(aws: Aws, name: str) -> Doc | None:
    answer = aws.find("ec2", "describe_key_pairs", KeyNames=[name], IncludePublicKey=True)
    return answer["KeyPairs"][0] if answer else None


def user_data(system: str, username: str, public_key: str) -> str:
    """Return the cloud-config of a new instance.

    It is written as JSON, which is YAML and keeps the user's text as text.
    """
    user = {
        "name": username,
        "shell": "/bin/bash",
        "sudo": "ALL=(ALL) NOPASSWD:ALL",
        "lock_passwd": True,
        "ssh_authorized_keys": [public_key.strip()],
    }
    own_account: Doc = {"users": ["default"], "ssh_authorized_keys": user["ssh_authorized_keys"]}
    users = own_account if SYSTEMS[system].login else {"users": ["default", user]}
    packages = {"packages": list(SYSTEMS[system].packages)} if SYSTEMS[system].packages else {}
    return "#cloud-config\n" + json.dumps({**users, **packages}, indent=2) + "\n"
