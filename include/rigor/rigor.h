/* rigor for C99, and for any language that can call C. docs/c-api.md is the manual.
 *
 * - A function that can fail returns a rigor_status, and rigor_error_message() says why. A null
 *   handle, a short buffer, a bad index and a number that is not finite are all errors.
 * - A buffer comes with its capacity, in elements. It may be longer than needed.
 * - Handles may be destroyed in any order, and destroying null does nothing. A rig and a set of
 *   motions may be shared between threads. Any other handle is for one thread at a time.
 * - Only the functions that make a handle allocate.
 * - Lengths are metres, Y is up, and rotations are quaternions as x, y, z, w. */
#ifndef RIGOR_RIGOR_H
#define RIGOR_RIGOR_H

/* NOLINTBEGIN(modernize-use-using): this is C. */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(RIGOR_BUILDING_C_API)
#define RIGOR_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define RIGOR_API __attribute__((visibility("default")))
#else
#define RIGOR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Errors, text and memory. */

typedef int32_t rigor_status;
enum {
  RIGOR_OK = 0,
  RIGOR_BAD_ARGUMENT =
      1, /* A null pointer, another rig's handle, an index or number out of range. */
  RIGOR_SHORT_BUFFER = 2,
  RIGOR_NOT_FOUND = 3,   /* Nothing has that name. */
  RIGOR_INVALID = 4,     /* The data or the request is at fault. */
  RIGOR_UNSUPPORTED = 5, /* A format or a version that this rigor does not read. */
  RIGOR_LIMIT = 6,       /* It passes a stated limit, or there is not enough memory. */
  RIGOR_FILE_ACCESS = 7
};

/* Why this thread's last failed call failed, in UTF-8. It is valid until the next one fails. */
RIGOR_API const char* rigor_error_message(void);

/* The library's version, such as "0.1.0". */
RIGOR_API const char* rigor_version(void);

/* An index that stands for no joint, clip, skin, material, image or motion. */
#define RIGOR_NONE UINT32_C(0xFFFFFFFF)

/* UTF-8 with no zero at its end. Print it with "%.*s". It lives as long as the rig does. */
typedef struct rigor_text {
  const char* data;
  size_t size;
} rigor_text;

/* `allocate` returns null when it has no memory. The alignment is a power of two, up to 64. */
typedef struct rigor_allocator {
  void* (*allocate)(void* user, size_t size, size_t alignment);
  void (*release)(void* user, void* block, size_t size, size_t alignment);
  void* user;
} rigor_allocator;

/* Transforms. */

/* A joint's local transform: it scales, then rotates, then translates. */
typedef struct rigor_transform {
  float rotation[4];
  float translation[3];
  float scale[3];
} rigor_transform;

/* An affine matrix: the images of the three axes, and then the origin. */
typedef struct rigor_matrix {
  float x[3], y[3], z[3], origin[3];
} rigor_matrix;

/* Where a character is in the world, or how it moved. */
typedef struct rigor_place {
  double rotation[4];
  double translation[3];
} rigor_place;

typedef struct rigor_bounds {
  float min[3], max[3];
} rigor_bounds;

/* The form of a palette's entries. Each value is the number of floats in one. */
typedef uint32_t rigor_palette_format;
enum {
  RIGOR_PALETTE_3X4 = 12,     /* Three vec4: a coordinate is dot(row, vec4(p, 1)). */
  RIGOR_PALETTE_4X4 = 16,     /* A GLSL mat4. */
  RIGOR_PALETTE_DUAL_QUAT = 8 /* The real part, then the dual. It holds no scale. */
};

/* Rigs: the contents of a .rig file. */

typedef struct rigor_rig rigor_rig;

/* Checks a file's bytes, and keeps a copy. The allocator serves this rig and every handle that is
 * made from it. Null is the default one. */
RIGOR_API rigor_status rigor_rig_open(const void* bytes, size_t size,
                                      const rigor_allocator* allocator, rigor_rig** rig);

/* The same with no copy. The bytes start at a multiple of 4, and outlive all of those handles. */
RIGOR_API rigor_status rigor_rig_open_in_place(const void* bytes, size_t size,
                                               const rigor_allocator* allocator, rigor_rig** rig);

/* Makes a rig that has the clips of `library` too, after its own and bound to its joints by name.
 * A clip that moves a joint which the rig lacks is refused, unless `skip_missing` is not 0. The
 * bindings are in the default heap, not the allocator's. */
RIGOR_API rigor_status rigor_rig_with_clips_of(const rigor_rig* rig, const rigor_rig* library,
                                               int32_t skip_missing, rigor_rig** both);
RIGOR_API void rigor_rig_destroy(rigor_rig* rig);

typedef struct rigor_rig_counts {
  uint32_t joints, clips, skins, channels, meshes, materials, images;
} rigor_rig_counts;

typedef struct rigor_joint {
  rigor_text name;
  uint32_t parent; /* Or RIGOR_NONE. */
  rigor_transform rest;
} rigor_joint;

typedef struct rigor_clip {
  rigor_text name;
  float start, end;
} rigor_clip;

typedef struct rigor_skin {
  const uint32_t* joints; /* One for each entry of its palette. */
  size_t size;
} rigor_skin;

/* A number that clips animate beside the pose, such as a morph target's weight. */
typedef struct rigor_channel {
  rigor_text name;
  uint32_t joint;
  float rest;
} rigor_channel;

/* Four entries of a palette, and their shares of one vertex. */
typedef struct rigor_influences {
  uint16_t entries[4];
  float weights[4];
} rigor_influences;

/* The triangles of one draw call. An attribute that it lacks is null. */
typedef struct rigor_mesh {
  rigor_text name;
  uint32_t joint;    /* The joint that carries it, if it has no skin. */
  uint32_t skin;     /* Or RIGOR_NONE. */
  uint32_t material; /* Or RIGOR_NONE. */
  uint32_t morph_target_count;
  size_t vertex_count;
  const float* positions;             /* 3 for each vertex. */
  const float* normals;               /* 3 */
  const float* tangents;              /* 4: a direction, and the sign of the bitangent. */
  const float* uvs;                   /* 2 */
  const float* second_uvs;            /* 2 */
  const float* colors;                /* 4: linear RGBA. */
  const rigor_influences* influences; /* `influence_sets` for each vertex. */
  size_t influence_sets;
  const uint32_t* indices; /* Three a triangle, anticlockwise. */
  size_t index_count;
} rigor_mesh;

/* What a blend shape adds to some of a mesh's vertices, at weight 1. */
typedef struct rigor_morph_target {
  uint32_t channel;
  size_t vertex_count;
  const uint32_t* vertices;
  const float* positions; /* 3 for each of those. */
  const float* normals;   /* The same, or null. */
} rigor_morph_target;

enum { RIGOR_WRAP_REPEAT, RIGOR_WRAP_CLAMP, RIGOR_WRAP_MIRROR };
enum { RIGOR_ALPHA_OPAQUE, RIGOR_ALPHA_MASK, RIGOR_ALPHA_BLEND };

typedef struct rigor_texture {
  uint32_t image; /* RIGOR_NONE if the slot is not used. */
  uint32_t uv_set;
  uint32_t wrap_u, wrap_v;
  uint32_t magnify, minify;            /* OpenGL's numbers for the filters, or 0. */
  float offset[2], rotation, scale[2]; /* As in KHR_texture_transform. */
} rigor_texture;

/* glTF's metallic-roughness model. Each factor multiplies its texture. */
typedef struct rigor_material {
  rigor_text name;
  float base_color[4], metallic, roughness, emissive[3], emissive_strength;
  float normal_scale, occlusion_strength, transmission;
  rigor_texture base_color_texture, metallic_roughness_texture, emissive_texture, normal_texture,
      occlusion_texture;
  uint32_t alpha_mode;
  float alpha_cutoff;
  int32_t double_sided, unlit;
} rigor_material;

typedef struct rigor_image {
  rigor_text name;
  const void* bytes; /* An encoded file. Null if the game is to find it by its name. */
  size_t size;
} rigor_image;

RIGOR_API rigor_status rigor_rig_count(const rigor_rig* rig, rigor_rig_counts* counts);
RIGOR_API rigor_status rigor_rig_joint(const rigor_rig* rig, uint32_t index, rigor_joint* joint);
RIGOR_API rigor_status rigor_rig_clip(const rigor_rig* rig, uint32_t index, rigor_clip* clip);
RIGOR_API rigor_status rigor_rig_skin(const rigor_rig* rig, uint32_t index, rigor_skin* skin);
RIGOR_API rigor_status rigor_rig_channel(const rigor_rig* rig, uint32_t index,
                                         rigor_channel* channel);
RIGOR_API rigor_status rigor_rig_mesh(const rigor_rig* rig, uint32_t index, rigor_mesh* mesh);
RIGOR_API rigor_status rigor_rig_morph_target(const rigor_rig* rig, uint32_t mesh, uint32_t index,
                                              rigor_morph_target* target);
RIGOR_API rigor_status rigor_rig_material(const rigor_rig* rig, uint32_t index,
                                          rigor_material* material);
RIGOR_API rigor_status rigor_rig_image(const rigor_rig* rig, uint32_t index, rigor_image* image);
RIGOR_API rigor_status rigor_rig_find_joint(const rigor_rig* rig, const char* name,
                                            uint32_t* joint);
RIGOR_API rigor_status rigor_rig_find_clip(const rigor_rig* rig, const char* name, uint32_t* clip);

/* A box that holds every vertex at all times of a clip, before root motion. */
RIGOR_API rigor_status rigor_rig_clip_bounds(const rigor_rig* rig, uint32_t clip,
                                             rigor_bounds* bounds);

/* A weight for each joint: 1 for `joint` and all below it, and 0 for the others. */
RIGOR_API rigor_status rigor_rig_subtree_mask(const rigor_rig* rig, uint32_t joint, float* mask,
                                              size_t capacity);

/* Poses. */

/* Scratch memory, which lets the calls of a frame allocate nothing. Make one for each thread. */
typedef struct rigor_workspace rigor_workspace;
RIGOR_API rigor_status rigor_workspace_create(const rigor_rig* rig, rigor_workspace** workspace);
RIGOR_API void rigor_workspace_destroy(rigor_workspace* workspace);

/* A local transform for each joint. It starts as the rest pose. */
typedef struct rigor_pose rigor_pose;
RIGOR_API rigor_status rigor_pose_create(const rigor_rig* rig, rigor_pose** pose);
RIGOR_API void rigor_pose_destroy(rigor_pose* pose);

/* Read and write `count` joints, from `first` on. */
RIGOR_API rigor_status rigor_pose_get(const rigor_pose* pose, uint32_t first,
                                      rigor_transform* locals, size_t count);
RIGOR_API rigor_status rigor_pose_set(rigor_pose* pose, uint32_t first,
                                      const rigor_transform* locals, size_t count);

/* The matrices of every joint, or of one, in the character's space. */
RIGOR_API rigor_status rigor_pose_world(const rigor_pose* pose, rigor_workspace* workspace,
                                        rigor_matrix* world, size_t capacity);
RIGOR_API rigor_status rigor_pose_joint_world(const rigor_pose* pose, rigor_workspace* workspace,
                                              uint32_t joint, rigor_matrix* world);

/* A box that holds every vertex in this pose. */
RIGOR_API rigor_status rigor_pose_bounds(const rigor_pose* pose, rigor_workspace* workspace,
                                         rigor_bounds* bounds);

/* The capacity of a palette is in floats. One that starts at a multiple of 16 bytes saves a copy.
 */
RIGOR_API rigor_status rigor_pose_palette(const rigor_pose* pose, rigor_workspace* workspace,
                                          uint32_t skin, rigor_palette_format format,
                                          float* palette, size_t capacity);

/* Skins a mesh on the CPU, by a RIGOR_PALETTE_3X4 of its skin. Each output takes 3 floats a vertex.
 * `channels` may be null to skip the morph targets, and `normals` to skip those. */
RIGOR_API rigor_status rigor_deform(rigor_workspace* workspace, uint32_t mesh, const float* palette,
                                    size_t palette_size, const float* channels,
                                    size_t channel_count, float* positions, float* normals,
                                    size_t capacity);

/* Two-bone IK, in the character's space. Each joint is below the one before. */
typedef struct rigor_reach {
  uint32_t root, middle, end;
  float target[3];
  float weight;      /* From 0 to 1. */
  float softness;    /* From 0 to 1: the last share of its length, over which it eases straight. */
  float hinge[3];    /* The middle joint's own axis. Zero goes on bending it as it is bent. */
  const float* pole; /* A point that the middle joint turns towards, or null. */
  const float* rotation; /* What the end's rotation becomes, or null. */
} rigor_reach;

/* `distance` takes how far it fell short, and may be null. */
RIGOR_API rigor_status rigor_pose_reach(rigor_pose* pose, rigor_workspace* workspace,
                                        const rigor_reach* reach, float* distance);

typedef struct rigor_aim_joint {
  uint32_t joint; /* The one that carries the line of sight, or one above it. */
  float share;    /* From 0 to 1: how much it makes of the turn that is still needed. */
  float limit;    /* The most that it turns, in radians. */
} rigor_aim_joint;

/* Turns each joint of a chain in order, so that a line of sight passes through a target. */
typedef struct rigor_aim {
  uint32_t joint;
  float forward[3], origin[3]; /* The line of sight, in that joint's own space. */
  float target[3];
  float weight;
  const rigor_aim_joint* chain; /* Null turns that joint alone. */
  size_t chain_size;            /* Up to 16. */
} rigor_aim;

RIGOR_API rigor_status rigor_pose_aim(rigor_pose* pose, rigor_workspace* workspace,
                                      const rigor_aim* aim, float* distance);

/* Clips at times that you keep yourself. */

/* A clip at a time, or a ready pose, to mix into a character. */
typedef struct rigor_layer {
  uint32_t clip; /* RIGOR_NONE to use `pose`. */
  float time;
  float weight;
  int32_t overrides; /* It replaces what is under it, instead of sharing with the other layers. */
  const float* mask; /* A factor for each joint, or null. */
  size_t mask_size;
  const rigor_pose* pose;
  const rigor_pose* difference_from; /* Makes it additive. It may be null. */
} rigor_layer;

typedef struct rigor_character {
  uint32_t clip; /* RIGOR_NONE for the rest pose. */
  float time;
  const rigor_layer* layers;
  size_t layer_count; /* Up to 16. */
} rigor_character;

typedef struct rigor_event {
  rigor_text name;
  float time;     /* In its clip. */
  uint32_t layer; /* Of a player. */
} rigor_event;

/* Clips and skins are numbered as in the workspace's rig. */
RIGOR_API rigor_status rigor_sample(const rigor_character* character, rigor_workspace* workspace,
                                    rigor_pose* pose);
RIGOR_API rigor_status rigor_sample_channels(const rigor_character* character,
                                             rigor_workspace* workspace, float* values,
                                             size_t capacity);

/* From clips to palettes, one after another, for any number of characters. */
RIGOR_API rigor_status rigor_animate(const rigor_character* characters, size_t count,
                                     rigor_workspace* workspace, uint32_t skin,
                                     rigor_palette_format format, float* palettes, size_t capacity);

/* These times may run on past the clip's end, one loop after another. */
RIGOR_API rigor_status rigor_clip_root_motion(const rigor_rig* rig, uint32_t clip, double from,
                                              double to, rigor_place* motion);

/* Where the clip's own file had the character at its start, if the export moved it from there. */
RIGOR_API rigor_status rigor_clip_root_start(const rigor_rig* rig, uint32_t clip,
                                             rigor_place* place);

/* `count` takes the number of events, even if they do not all fit. */
RIGOR_API rigor_status rigor_clip_events(const rigor_rig* rig, uint32_t clip, double from,
                                         double to, rigor_event* events, size_t capacity,
                                         size_t* count);

/* Motions: what the players of one rig can play. */

/* What places the clips of a blend space that has no points: x is the speed, or x and y are the
 * velocity along the character's x and z. */
enum { RIGOR_BY_SPEED, RIGOR_BY_VELOCITY };

typedef struct rigor_blend_space {
  const char* name;
  const char* const* clips;
  size_t clip_count;
  uint32_t by;
  const float* points; /* An x and a y for each clip, or null to have them measured. */
} rigor_blend_space;

typedef struct rigor_mask {
  const float* weights; /* One for each joint. Null covers them all. */
  size_t size;
} rigor_mask;

typedef struct rigor_leg {
  uint32_t hip, knee, ankle, toe;
} rigor_leg;

/* All zero is valid: every clip, on one layer, with the legs that are found. */
typedef struct rigor_motions_options {
  const rigor_blend_space* blend_spaces;
  size_t blend_space_count;
  const rigor_mask* layers; /* Of layers 1, 2 and so on. Layer 0 is the whole body. */
  size_t layer_count;
  const rigor_leg* legs; /* Each takes the place of the leg that is found above its ankle. */
  size_t leg_count;
} rigor_motions_options;

/* Motions are numbered from 0: the blend spaces, then the rig's clips. `options` may be null. */
typedef struct rigor_motions rigor_motions;
RIGOR_API rigor_status rigor_motions_create(const rigor_rig* rig,
                                            const rigor_motions_options* options,
                                            rigor_motions** motions);
RIGOR_API void rigor_motions_destroy(rigor_motions* motions);
RIGOR_API rigor_status rigor_motions_find(const rigor_motions* motions, const char* name,
                                          uint32_t* motion);

/* The legs whose feet a player locks. `count` takes their number, even if they do not all fit. */
RIGOR_API rigor_status rigor_motions_legs(const rigor_motions* motions, rigor_leg* legs,
                                          size_t capacity, size_t* count);

/* Players. Each function does what that of its name does in <rigor/runtime/player.hpp>. */

typedef struct rigor_player rigor_player;
RIGOR_API rigor_status rigor_player_create(const rigor_motions* motions, rigor_player** player);
RIGOR_API void rigor_player_destroy(rigor_player* player);

enum {
  RIGOR_LOOP,
  RIGOR_ONCE, /* At its end its layer stops. Layer 0 holds the last pose. */
  RIGOR_HOLD  /* It holds its last pose, on any layer. */
};

/* Start from rigor_play_defaults(). */
typedef struct rigor_play_options {
  uint32_t layer;
  uint32_t ending;
  float speed;
  float transition; /* In seconds. */
  float weight;
  float start; /* The share of the motion to skip. Negative leaves it to the player. */
} rigor_play_options;

RIGOR_API rigor_play_options rigor_play_defaults(void);

/* `options` may be null. */
RIGOR_API rigor_status rigor_player_play(rigor_player* player, uint32_t motion,
                                         const rigor_play_options* options);
RIGOR_API rigor_status rigor_player_stop(rigor_player* player, uint32_t layer, float transition);
RIGOR_API rigor_status rigor_player_set_blend(rigor_player* player, float x, float y,
                                              uint32_t layer, float seconds);
RIGOR_API rigor_status rigor_player_set_speed(rigor_player* player, float speed, uint32_t layer,
                                              float seconds);
RIGOR_API rigor_status rigor_player_set_foot_lock(rigor_player* player, int32_t is_on);
RIGOR_API rigor_status rigor_player_set_place(rigor_player* player, const rigor_place* place);
RIGOR_API rigor_status rigor_player_carry_to(rigor_player* player, const rigor_place* place);
RIGOR_API rigor_status rigor_player_turn(rigor_player* player, float angle);

typedef struct rigor_layer_status {
  uint32_t motion; /* Or RIGOR_NONE. */
  float progress;
  int32_t has_ended;
} rigor_layer_status;

RIGOR_API rigor_status rigor_player_layer(const rigor_player* player, uint32_t layer,
                                          rigor_layer_status* status);
RIGOR_API rigor_status rigor_player_place(const rigor_player* player, rigor_place* place);
RIGOR_API rigor_status rigor_player_root_motion(const rigor_player* player, rigor_place* motion);
RIGOR_API rigor_status rigor_player_is_planted(const rigor_player* player, uint32_t leg,
                                               int32_t* is_planted);
RIGOR_API rigor_status rigor_player_channels(const rigor_player* player, float* values,
                                             size_t capacity);

/* `count` takes the number of events, even if they do not all fit. */
RIGOR_API rigor_status rigor_player_events(const rigor_player* player, rigor_event* events,
                                           size_t capacity, size_t* count);

/* `size` takes the number of bytes, even if they do not all fit. It is the same for every player of
 * one set of motions. */
RIGOR_API rigor_status rigor_player_save(const rigor_player* player, void* state, size_t capacity,
                                         size_t* size);
RIGOR_API rigor_status rigor_player_restore(rigor_player* player, const void* state, size_t size);

/* `find` gives the height and the normal of the ground at a point of the world, and returns 0 where
 * there is none. The normal starts as straight up. */
typedef struct rigor_ground {
  int32_t (*find)(void* user, const double point[3], double* height, float normal[3]);
  void* user;
} rigor_ground;

/* Each frame: advance, and then sample or animate. `ground` may be null. */
RIGOR_API rigor_status rigor_players_advance(rigor_player* const* players, size_t count,
                                             float seconds, rigor_workspace* workspace);
RIGOR_API rigor_status rigor_player_sample(rigor_player* player, rigor_workspace* workspace,
                                           const rigor_ground* ground, rigor_pose* pose);
RIGOR_API rigor_status rigor_players_animate(rigor_player* const* players, size_t count,
                                             rigor_workspace* workspace, const rigor_ground* ground,
                                             uint32_t skin, rigor_palette_format format,
                                             float* palettes, size_t capacity);

/* Check and export. These are in librigor, and not in librigor-runtime. They use the default heap
 * and several threads. Paths are UTF-8. In their options, zero or null stands for the default, and
 * each member does what the command's flag does: see docs/c-api.md. */

typedef struct rigor_strings {
  const char* const* items;
  size_t count;
} rigor_strings;

/* Reads the nodes whose names fit `pattern`, or all if that is null, under another scale rule. */
typedef struct rigor_rule_choice {
  const char* pattern;
  const char* rule; /* "classic", "softimage", "aligned" or "compensate". */
} rigor_rule_choice;

typedef struct rigor_check_options {
  const char* engines; /* With commas, such as "unity,godot". */
  const char* accept;  /* The kinds of loss that pass, with commas. */
  double tolerance;
  double metres_per_unit; /* Of a BVH file. */
  int32_t z_is_up;        /* Of a BVH file. */
  int32_t allow_outside_files;
  int32_t verbose;
  const rigor_rule_choice* rules;
  size_t rule_count;

  /* These are not for an export. */
  const char* baseline;      /* The text of a baseline. Its findings pass. */
  const char* baseline_name; /* What that calls this file, if it is not its path as given. */
  /* Accepts this file's findings. The report's `file` is `baseline`, if any, with them in it. */
  int32_t write_baseline;
} rigor_check_options;

/* The clips whose names fit `pattern`, in which * stands for any text and ? for any character. */
typedef struct rigor_clip_choice {
  const char* pattern;
  const char* name;  /* A new name, or null. */
  double start, end; /* The seconds to keep. Zero leaves that end as it is. */
} rigor_clip_choice;

typedef struct rigor_mirror_choice {
  const char* pattern;
  const char* name; /* Of the new clip. Null adds "_mirrored" to the old one's. */
} rigor_mirror_choice;

typedef struct rigor_clip_event {
  const char* clips; /* A pattern. */
  const char* name;
  double time;
} rigor_clip_event;

typedef struct rigor_export_options {
  rigor_check_options check;
  rigor_strings clip_files;
  const char* map; /* The text of a map of joints, as from rigor_export_map. */
  const rigor_clip_choice* clips;
  size_t clip_count;
  const rigor_mirror_choice* mirrors;
  size_t mirror_count;
  rigor_strings keep;                        /* Patterns of nodes that stay although unused. */
  rigor_strings loop, pin_feet, keep_travel; /* Patterns of clips. */
  double fps;
  uint32_t weights;
  int32_t clips_only;
  int32_t in_place;
  int32_t root_motion; /* For a .glb. */
  int32_t compress;    /* For a .glb. */

  /* These are for a .rig. */
  double precision;
  rigor_strings footsteps;
  const rigor_clip_event* events;
  size_t event_count;
} rigor_export_options;

/* What a check or an export found. A file that fails is no error: its report has not `passed`. */
typedef struct rigor_report rigor_report;

/* It all lives as long as the report. */
typedef struct rigor_report_contents {
  int32_t passed;       /* Whether the command would exit with 0. */
  const char* text;     /* Lines for people. */
  const char* warnings; /* More of them. */
  const char* json;     /* As the command's --json. */
  const void* file;     /* The export, baseline or map, with a zero after it; or null. */
  size_t file_size;
} rigor_report_contents;

RIGOR_API rigor_status rigor_check(const char* path, const rigor_check_options* options,
                                   rigor_report** report);

/* It writes nothing. `output_name` ends in .glb, .vrm or .rig. The report calls the file so. */
RIGOR_API rigor_status rigor_export(const char* model, const char* output_name,
                                    const rigor_export_options* options, rigor_report** report);

/* The report's `file` says how that export pairs the joints of `clip_files` with the model's. It is
 * text, to edit and pass as `map`. There is one even where the export is refused. */
RIGOR_API rigor_status rigor_export_map(const char* model, const rigor_export_options* options,
                                        rigor_report** report);

RIGOR_API rigor_status rigor_report_read(const rigor_report* report,
                                         rigor_report_contents* contents);
RIGOR_API void rigor_report_destroy(rigor_report* report);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-use-using) */

#endif
