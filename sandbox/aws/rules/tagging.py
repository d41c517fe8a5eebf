"""The tagging API, which lists one region's resources. moto adds the buckets of all the others."""

from typing import Any

from ..call import Call
from .registry import rule


@rule("resourcegroupstaggingapi", "GetResources")
def only_this_regions_buckets(call: Call) -> dict[str, Any]:
    elsewhere = {bucket.arn for bucket in call.backend("s3").buckets.values() if bucket.region_name != call.region}
    result = call.result()
    listed = [item for item in result["ResourceTagMappingList"] if item["ResourceARN"] not in elsewhere]
    return {"ResourceTagMappingList": listed, "PaginationToken": result.get("PaginationToken", "")}
