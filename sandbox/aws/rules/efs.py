"""EFS: the states of file systems and mount targets, and the settings that moto cannot change."""

from typing import Any

from werkzeug import Response

from ..call import Call, Refused
from .interfaces import hand_to_service
from .registry import check, rule


def _file_system(call: Call) -> Any:
    name = call.params["FileSystemId"]
    file_system = call.backend("efs").file_systems_by_id.get(name)
    if file_system is None:
        raise Refused("FileSystemNotFound", f"File system '{name}' does not exist.", 404)
    return file_system


def _start_creating(call: Call, resource: Any) -> None:
    def finish() -> None:
        if resource.life_cycle_state == "creating":
            resource.life_cycle_state = "available"

    resource.life_cycle_state = "creating"
    call.later(finish)


@rule("efs", "CreateFileSystem")
def create_file_system(call: Call) -> dict[str, Any]:
    result: dict[str, Any] = call.result()
    file_system = call.backend("efs").file_systems_by_id[result["FileSystemId"]]
    _start_creating(call, file_system)
    return result | {"LifeCycleState": file_system.life_cycle_state}


@check("efs", "CreateMountTarget", "PutBackupPolicy", "PutFileSystemPolicy", "PutLifecycleConfiguration")
def file_system_is_available(call: Call) -> None:
    state = _file_system(call).life_cycle_state
    if state != "available":
        raise Refused("IncorrectFileSystemLifeCycleState", f"The file system is {state}, not available.", 409)


@rule("efs", "CreateMountTarget")
def create_mount_target(call: Call) -> dict[str, Any]:
    result: dict[str, Any] = call.result()
    target = call.backend("efs").mount_targets_by_id[result["MountTargetId"]]
    description = f"EFS mount target for {target.file_system_id} ({target.mount_target_id})"
    hand_to_service(call.ec2.enis[target.network_interface_id], "efs", description)
    _start_creating(call, target)
    return result | {"LifeCycleState": target.life_cycle_state}


@rule("efs", "DeleteMountTarget")
def delete_mount_target(call: Call) -> Response | None:
    efs = call.backend("efs")
    target = efs.mount_targets_by_id.get(call.params["MountTargetId"])
    if target is None:
        return None
    if target.life_cycle_state != "deleting":
        target.life_cycle_state = "deleting"
        call.later(lambda: efs.delete_mount_target(target.mount_target_id))
    return Response(status=204)


@rule("efs", "DeleteFileSystem")
def delete_file_system(call: Call) -> Response | None:
    efs, file_system = call.backend("efs"), _file_system(call)
    if file_system.number_of_mount_targets:
        return None
    if file_system.life_cycle_state != "deleting":
        file_system.life_cycle_state = "deleting"
        call.later(lambda: efs.delete_file_system(file_system.file_system_id))
    return Response(status=204)


@rule("efs", "PutBackupPolicy")
def put_backup_policy(call: Call) -> dict[str, Any]:
    _file_system(call)._backup = call.params["BackupPolicy"]["Status"] == "ENABLED"
    return {"BackupPolicy": call.params["BackupPolicy"]}


@rule("efs", "DeleteFileSystemPolicy")
def delete_policy(call: Call) -> dict[str, Any]:
    _file_system(call).file_system_policy = None
    return {}


@rule("efs", "UpdateFileSystem")
def update_throughput(call: Call) -> dict[str, Any]:
    file_system = _file_system(call)
    file_system.throughput_mode = call.params.get("ThroughputMode", file_system.throughput_mode)
    file_system.provisioned_throughput_in_mibps = call.params.get("ProvisionedThroughputInMibps")
    return dict(call.client("efs").describe_file_systems(FileSystemId=file_system.file_system_id)["FileSystems"][0])
