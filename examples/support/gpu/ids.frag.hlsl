// Compiled by the build, and never run.
#include "id_texel.hlsl"

cbuffer Draw : register(b0) { uint id; };

uint4 main(float4 position : SV_Position, uint primitive : SV_PrimitiveID) : SV_Target {
    return raypick_id_texel(id, primitive, position);
}
