// The shaders of the Direct3D renderers. direct3d.cmake says how ids.vs.dxbc and ids.ps.dxbc are made from it.
#include "id_texel.hlsl"

cbuffer Draw : register(b0) {
    row_major float4x4 to_clip;
    uint id;
};

float4 vs(float3 position : POSITION) : SV_Position {
    return mul(float4(position, 1), to_clip);
}

uint4 ps(float4 position : SV_Position, uint primitive : SV_PrimitiveID) : SV_Target {
    return raypick_id_texel(id, primitive, position);
}
