/* The cheap local functions that return an int. They are recorded only on request, by name. */
#pragma once

/* clang-format off */
#define RS_MPI_LOCAL_FUNCTIONS(X)                                                                                      \
    X(Add_error_class) X(Add_error_code) X(Add_error_string) X(Address) X(Alloc_mem) X(Attr_delete) X(Attr_get)        \
    X(Attr_put) X(Buffer_attach) X(Buffer_attach_c) X(Cart_coords) X(Cart_get) X(Cart_map) X(Cart_rank) X(Cart_shift)  \
    X(Cartdim_get) X(Comm_call_errhandler) X(Comm_compare) X(Comm_create_errhandler) X(Comm_create_keyval)             \
    X(Comm_delete_attr) X(Comm_free_keyval) X(Comm_get_attr) X(Comm_get_errhandler) X(Comm_get_info) X(Comm_get_name)  \
    X(Comm_get_parent) X(Comm_group) X(Comm_rank) X(Comm_remote_group) X(Comm_remote_size) X(Comm_set_attr)            \
    X(Comm_set_errhandler) X(Comm_size) X(Comm_test_inter) X(Dims_create) X(Dist_graph_neighbors)                      \
    X(Dist_graph_neighbors_count) X(Errhandler_create) X(Errhandler_free) X(Errhandler_get) X(Errhandler_set)          \
    X(Error_class) X(Error_string) X(File_call_errhandler) X(File_create_errhandler) X(File_get_amode)                 \
    X(File_get_atomicity) X(File_get_byte_offset) X(File_get_errhandler) X(File_get_group) X(File_get_info)            \
    X(File_get_position) X(File_get_type_extent) X(File_get_type_extent_c) X(File_get_view) X(File_set_errhandler)     \
    X(Free_mem) X(Get_address) X(Get_count) X(Get_count_c) X(Get_elements) X(Get_elements_c) X(Get_elements_x)         \
    X(Get_library_version) X(Get_processor_name) X(Get_version) X(Graph_get) X(Graph_map) X(Graph_neighbors)           \
    X(Graph_neighbors_count) X(Graphdims_get) X(Grequest_complete) X(Grequest_start) X(Group_compare)                  \
    X(Group_difference) X(Group_excl) X(Group_free) X(Group_from_session_pset) X(Group_incl) X(Group_intersection)     \
    X(Group_range_excl) X(Group_range_incl) X(Group_rank) X(Group_size) X(Group_translate_ranks) X(Group_union)        \
    X(Info_create) X(Info_create_env) X(Info_delete) X(Info_dup) X(Info_free) X(Info_get) X(Info_get_nkeys)            \
    X(Info_get_nthkey) X(Info_get_string) X(Info_get_valuelen) X(Info_set) X(Is_thread_main) X(Keyval_create)          \
    X(Keyval_free) X(Op_commutative) X(Op_create) X(Op_create_c) X(Op_free) X(Pack) X(Pack_c) X(Pack_external)         \
    X(Pack_external_c) X(Pack_external_size) X(Pack_external_size_c) X(Pack_size) X(Pack_size_c) X(Query_thread)       \
    X(Reduce_local) X(Reduce_local_c) X(Register_datarep) X(Register_datarep_c) X(Session_call_errhandler)             \
    X(Session_create_errhandler) X(Session_get_errhandler) X(Session_get_info) X(Session_get_nth_pset)                 \
    X(Session_get_num_psets) X(Session_get_pset_info) X(Session_set_errhandler) X(Status_set_cancelled)                \
    X(Status_set_elements) X(Status_set_elements_x) X(Test_cancelled) X(Topo_test) X(Type_commit) X(Type_contiguous)   \
    X(Type_contiguous_c) X(Type_create_darray) X(Type_create_darray_c) X(Type_create_f90_complex)                      \
    X(Type_create_f90_integer) X(Type_create_f90_real) X(Type_create_hindexed) X(Type_create_hindexed_block)           \
    X(Type_create_hindexed_block_c) X(Type_create_hindexed_c) X(Type_create_hvector) X(Type_create_hvector_c)          \
    X(Type_create_indexed_block) X(Type_create_indexed_block_c) X(Type_create_keyval) X(Type_create_resized)           \
    X(Type_create_resized_c) X(Type_create_struct) X(Type_create_struct_c) X(Type_create_subarray)                     \
    X(Type_create_subarray_c) X(Type_delete_attr) X(Type_dup) X(Type_extent) X(Type_free) X(Type_free_keyval)          \
    X(Type_get_attr) X(Type_get_contents) X(Type_get_contents_c) X(Type_get_envelope) X(Type_get_envelope_c)           \
    X(Type_get_extent) X(Type_get_extent_c) X(Type_get_extent_x) X(Type_get_name) X(Type_get_true_extent)              \
    X(Type_get_true_extent_c) X(Type_get_true_extent_x) X(Type_hindexed) X(Type_hvector) X(Type_indexed)               \
    X(Type_indexed_c) X(Type_lb) X(Type_match_size) X(Type_set_attr) X(Type_set_name) X(Type_size) X(Type_size_c)      \
    X(Type_size_x) X(Type_struct) X(Type_ub) X(Type_vector) X(Type_vector_c) X(Unpack) X(Unpack_c) X(Unpack_external)  \
    X(Unpack_external_c) X(Win_call_errhandler) X(Win_create_errhandler) X(Win_create_keyval) X(Win_delete_attr)       \
    X(Win_free_keyval) X(Win_get_attr) X(Win_get_errhandler) X(Win_get_group) X(Win_get_info) X(Win_get_name)          \
    X(Win_set_attr) X(Win_set_errhandler) X(Win_set_name) X(Win_shared_query) X(Win_shared_query_c)
/* clang-format on */
